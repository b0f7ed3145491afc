"""A biobank's files, one for each chromosome, to the distant linkage that ancestry does not explain.

Usage: linkage.py RESULT.parquet chr1.bed chr2.bed ...
"""

import sys

import pyarrow.parquet

import komet

output, *chromosomes = sys.argv[1:]
links = komet.ld(chromosomes, maf=0.05, pcs=4, min_distance=1_000_000, threshold=0.2)
pyarrow.parquet.write_table(links.to_arrow(), output)
print(links)
print(links.to_pandas().nlargest(10, "value")[["id_i", "id_j", "r", "p"]])
