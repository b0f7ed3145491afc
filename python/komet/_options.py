"""The keywords of each function, for type checkers and editors. A test holds them against the command's."""

from collections.abc import Sequence
from os import PathLike
from typing import Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike

# None leaves an option out. A string is read as the command reads it: "2/3", "1.5G", "1,000,000".
File: TypeAlias = str | PathLike[str] | None
Sheet: TypeAlias = File | ArrayLike
Count: TypeAlias = int | None
Number: TypeAlias = float | str | None
Text: TypeAlias = str | None
Names: TypeAlias = str | Sequence[str] | None
Column: TypeAlias = str | int | None


class _Places(TypedDict, total=False):
    chr: Column | Sequence[str | int]
    from_bp: Number
    to_bp: Number
    region: Text


class _Common(_Places, total=False):
    quiet: bool
    threads: Count

    format: Text
    layer: Text
    feature_type: Text
    transpose: bool
    delimiter: Text
    decimal_comma: bool
    decimal_point: bool
    skip_lines: Count
    header: bool | None
    no_header: bool
    row_labels: bool | None
    no_row_labels: bool
    drop_column: Names
    drop_row: Names
    label_column: Text
    last_column: Text
    as_data: Names
    rank: Column
    measure: Text
    list_column: Column
    vectors: Count
    samples: Count

    extract: File
    exclude: File
    keep: File
    remove: File


class _MissingCells(TypedDict, total=False):
    mind: Number
    geno: Number


class _Genotypes(_MissingCells, total=False):
    half_calls_as_haploid: bool
    polyploid_as_missing: bool
    gt_as_written: bool
    hard_call_threshold: Number
    pass_only: bool
    snps_only: bool
    hwe: Number
    maf: Number
    nonfounders: bool


class _Numbers(TypedDict, total=False):
    min_sample_prevalence: Number
    min_prevalence: Number
    min_row_prevalence: Number
    min_column_prevalence: Number


class _Abundances(_Numbers, total=False):
    na_as_zero: bool
    proportions: bool


class _Groups(TypedDict, total=False):
    groups: Sheet
    group_column: Column
    sample_column: Column


class _Shuffles(_Groups, total=False):
    fdr: Number
    fdr_table: File
    permutations: Count
    seed: Count


class _Speed(TypedDict, total=False):
    memory: int | str | None
    kernel: Text
    layout: Literal["soa", "aos"] | None


class _Search(_Common, _Speed, total=False):
    output: File
    threshold: Number | Sequence[float]
    top: Count
    histogram: File
    report: File
    max_output: int | str | None
    way: Literal[2, 3] | None

    min_distance: Number
    window: Number
    inter_chr: bool
    between: File

    resume: bool
    phase: Text
    blocks: Count

    no_prune: bool
    grid: str | Sequence[int] | None
    no_overlap: bool


class _SearchOfCalls(_Search, total=False):
    min_shared: Count


class _Nearest(TypedDict, total=False):
    neighbors: Count


class _Constants(TypedDict, total=False):
    multiplier: Number
    param: Number


class CccOptions(_SearchOfCalls, _Genotypes, _Shuffles, _Nearest, _Constants):
    pass


class DuoOptions(_SearchOfCalls, _MissingCells, _Numbers, _Shuffles, _Nearest, _Constants, total=False):
    quantile: Number
    middle: Literal["missing", "neutral"] | None
    normalize: Literal["depth", "none"] | None


class _Precision(TypedDict, total=False):
    precision: Literal["single", "double"] | None


class PdistOptions(_Common, _Speed, _Abundances, _Precision):
    pass


class PsOptions(_Search, _Abundances, _Precision, _Shuffles, _Nearest, total=False):
    matrix: Literal["similarity", "distance"] | None
    normalize: Literal["depth", "none"] | None


class LdOptions(_SearchOfCalls, _Genotypes, _Shuffles, _Nearest, total=False):
    covariates: Sheet
    covariate: Names
    pcs: Count


class EpistasisOptions(_SearchOfCalls, _Genotypes, _Groups, total=False):
    max_p: Number
    keep_sparse: bool
    keep_linked: bool


class StoreOptions(_Places, total=False):
    threshold: Number
    max_output: int | str | None


class PcaOptions(_Common, _Genotypes, _Abundances, _Groups, total=False):
    output: File
    components: Count
    all_chromosomes: bool
    method: Literal["exact", "streamed"] | None
    memory: int | str | None
    genotypes: bool
