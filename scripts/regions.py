#!/usr/bin/env python3
"""Times regions of several sizes and offsets in an indexed VCF and BCF.

It also checks that the index does not change the result. It needs bcftools.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SPACING = 100


def write_vcf(path: Path, variants: int, samples: int) -> None:
    """One chromosome. Its genotypes are stretches of one long random row."""
    rng = random.Random(1)
    cells = "".join(rng.choices(["\t0|0", "\t0|1", "\t1|0", "\t1|1"], [81, 9, 9, 1], k=200 * samples))
    names = "".join(f"\ts{sample}" for sample in range(samples))
    with subprocess.Popen(
        ["bcftools", "view", "-Oz", "-o", path], stdin=subprocess.PIPE, text=True
    ) as writer:
        assert writer.stdin
        writer.stdin.write(
            '##fileformat=VCFv4.2\n##contig=<ID=1>\n##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n'
            f"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT{names}\n"
        )
        for variant in range(variants):
            start = 4 * rng.randrange(199 * samples)
            row = cells[start : start + 4 * samples]
            writer.stdin.write(f"1\t{1 + SPACING * variant}\trs{variant}\tA\tG\t.\t.\t.\tGT{row}\n")
    if writer.returncode:
        sys.exit("bcftools could not write the VCF")


def convert(komet: Path, vcf: Path, first: int, count: int) -> tuple[float, list[bytes]]:
    """The seconds that it takes to read a region, and its calls, labels and record numbers."""
    region = f"1:{1 + SPACING * first}-{SPACING * (first + count)}"
    bed = vcf.with_name("region.bed")
    start = time.perf_counter()
    subprocess.run([komet, "convert", vcf, "--region", region, "-o", bed, "--quiet"], check=True)
    seconds = time.perf_counter() - start
    return seconds, [bed.with_suffix(suffix).read_bytes() for suffix in (".bed", ".bim", ".bed.rows")]


def measure(komet: Path, vcf: Path, variants: int) -> None:
    plain = Path(shutil.copy(vcf, vcf.with_name("plain-" + vcf.name)))
    middle = (variants // 2, variants // 100)
    without, expected = convert(komet, plain, *middle)
    first, found = convert(komet, vcf, *middle)
    if found != expected or convert(komet, vcf, *middle)[1] != expected:
        sys.exit(f"{vcf.name}: the index changes the result")
    print(f"{vcf.name}, 1% of it: {without:.2f} s without the index, {first:.2f} s the first time with it")
    print("  variants  at the start  in the middle  at the end")
    for count in (variants // 1000, variants // 100, variants // 10, variants // 2):
        starts = (0, (variants - count) // 2, variants - count)
        best = [min(convert(komet, vcf, start, count)[0] for _ in range(3)) for start in starts]
        print(f"{count:10,}" + "".join(f"{seconds:11.3f} s" for seconds in best))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--komet", type=Path, default=Path(__file__).parent.parent / "build/openmp/bin/komet")
    parser.add_argument("--variants", type=int, default=200_000, help="at least 1000")
    parser.add_argument("--samples", type=int, default=2_000)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        vcf, bcf = Path(folder, "in.vcf.gz"), Path(folder, "in.bcf")
        write_vcf(vcf, asked.variants, asked.samples)
        subprocess.run(["bcftools", "view", "-Ob", "-o", bcf, vcf], check=True)
        for path, kind in ((vcf, "--tbi"), (bcf, "--csi")):
            subprocess.run(["bcftools", "index", kind, path], check=True)
            measure(asked.komet, path, asked.variants)


if __name__ == "__main__":
    main()
