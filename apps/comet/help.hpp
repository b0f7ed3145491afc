#pragma once

namespace komet::app::comet {

inline constexpr const char* help = R"(Run as CoMet does: its flags, files and conventions
Usage: komet comet FLAGS...

The result (defaults first):
  --metric_type czekanowski|ccc|duo     --num_way 2|3
  --num_vector N | --num_vector_local N   in all, or in each block of vectors. Required
  --num_field M | --num_field_local M     in all, or in each block of fields. Required
  --sparse no|yes          yes: code 10 is missing. Required for duo
  --all2all no|yes         no: compare only the vectors of the same block
  --threshold T            keep values above T; or LL,LH,HH,LLHH; or LLL,LLH,LHH,HHH,LLLHHH
  --ccc_multiplier 4.5     --duo_multiplier 4     --ccc_param 2/3
  --num_phase P  --phase_min A  --phase_max B     run these of P parts, counting from 0
  --num_stage S  --stage_min A  --stage_max B     run these of each phase's S parts

Input and output:
  --input_file FILE        without it, the input is --problem_type analytic|random
  --output_file_stub STUB  each rank writes STUB_RANK.bin
  --histograms_file FILE   ccc and duo only
  --checksum yes|no        also checks the analytic problem's values
  --verbosity 1            0: nothing; 1: the summary line; 2: the records too; 3: the input too

Ranks:
  --num_proc_vector V  --num_proc_field F  --num_proc_repl R     V x F x R ranks work

Accepted, and without effect:
  --compute_method  --tc  --num_tc_steps  --metrics_shrink  --fastnodes  --nopreflight

Komet's own:
  --precision single|double     which of CoMet's builds to be
  --threads N  --memory SIZE  --kernel NAME

Tools:
  komet comet preprocess ccc|duo|czekanowski_single|czekanowski_double IN.tped OUT.bin
                         [--half-calls-as-haploid] [--na-as-zero]
  komet comet line_labels|allele_labels|line_indices IN.tped OUT
  komet comet postprocess ccc|duo|czekanowski 2|3 ALLELE_LABELS LINE_LABELS IN.bin OUT.txt

Example:
  mpiexec -n 4 komet comet --metric_type ccc --sparse yes --all2all yes --num_vector 1000 \
    --num_field 500 --threshold 0.7 --input_file in.bin --output_file_stub out
)";

}  // namespace komet::app::comet
