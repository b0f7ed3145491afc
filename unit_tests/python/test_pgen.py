"""A .pgen gives what the same data gives in a .bed. PLINK 2 writes both."""

import json
import os
import random
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

PLINK2 = os.environ.get("KOMET_PLINK2", "")
SAMPLES = 203
VARIANTS = 120

pytestmark = pytest.mark.skipif(not PLINK2, reason="KOMET_PLINK2 names no PLINK 2")


def komet(line, status=0):
    result = subprocess.run(
        ["komet", *line.split()], capture_output=True, text=True, errors="replace", timeout=60, check=False
    )
    assert status is None or result.returncode == status, result.stderr
    return result


def plink(line):
    subprocess.run([PLINK2, "--silent", "--threads", "1", "--memory", "640", *line.split()], check=True)


def rows(name, options=""):
    text = komet(f"ccc {name} --threshold 0.5 --quiet {options}").stdout
    assert text.count("\n") > 20
    return text


def notes(name, options=""):
    komet(f"ccc {name} --top 1 --quiet --report report.json {options}")
    return json.loads(Path("report.json").read_text())["input"]["notes"]


def converted(name, options=""):
    """The calls, variants and samples, as Komet read them."""
    komet(f"convert {name} -o converted.bed --quiet {options}")
    return [Path("converted" + suffix).read_bytes() for suffix in (".bed", ".bim", ".fam")]


def write_vcf(path, kind):
    """Common, rare, fixed and linked variants, so that PLINK uses each way to code a record."""
    rng = random.Random(1)
    lines = [
        "##fileformat=VCFv4.2",
        '##FORMAT=<ID=DS,Number=A,Type=Float,Description="">',
        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t"
        + "\t".join(f"f{sample // 3}_s{sample}" for sample in range(SAMPLES)),
    ]
    calls = []
    for variant in range(VARIANTS):
        if variant % 4 == 0:
            share = [0.4, 0.01, 0.99, 0.1, 0, 0.5][variant // 4 % 6]
            calls = [[int(rng.random() < share) for _ in range(2)] for _ in range(SAMPLES)]
        elif variant % 8 == 3:
            calls = [[1 - allele for allele in call] for call in calls]
        calls[rng.randrange(SAMPLES)] = [0, 1]
        has_three = kind == "multiallelic" and variant % 12 in (0, 5)
        cells = []
        for sample, call in enumerate(calls):
            cell = ("|" if kind == "phased" and sample % 7 else "/").join(map(str, call))
            if has_three and sample % 50 == 0:
                cell = "1/2"
            elif (sample + variant // 4) % 97 == 0:
                cell = "./."
            elif kind == "dosages" and rng.random() < [0, 0.02, 0.3, 1][variant % 4]:
                cell = f"./.:{abs(sum(call) - rng.choice([0.02, 0.099, 0.1, 0.101, 0.25, 0.4])):.3f}"
            cells.append(cell)
        chromosome = ["1", "2", "X", "Y", "MT"][max(0, variant // 15 - 3)]
        fixed = [
            chromosome,
            3_000_000 + 1000 * variant,
            f"rs{variant}",
            "A",
            "G,T" if has_three else "G",
            ".",
        ]
        fixed += ["q10" if variant % 10 == 9 else "PASS", ".", "GT:DS" if kind == "dosages" else "GT"]
        lines.append("\t".join(map(str, fixed + cells)))
    path.write_text("\n".join(lines) + "\n")


@pytest.fixture(scope="module")
def filesets(tmp_path_factory):
    """KIND.pgen for each kind of VCF, and plain.bed."""
    if "cannot be read" in next(
        line for line in komet("info").stdout.splitlines() if line.startswith("pgenlib")
    ):
        pytest.skip("this build has no pgenlib")
    folder = tmp_path_factory.mktemp("pgen")
    (folder / "people.psam").write_text(
        "#FID\tIID\tPAT\tMAT\tSEX\tsite\tstatus\tage\n"
        + "".join(
            f"f{n // 3}\ts{n}\t{f's{n - 2}' if n % 3 == 2 else 0}\t0\t{1 + n % 2}\t{'ab'[n % 2]}"
            f"\t{'NA' if n % 40 == 0 else 1 + n // 2 % 2}\t{20 + n}\n"
            for n in range(SAMPLES)
        )
    )
    for kind in ("plain", "phased", "dosages", "multiallelic"):
        write_vcf(folder / f"{kind}.vcf", kind)
        plink(
            f"--vcf {folder / kind}.vcf {'dosage=DS' if kind == 'dosages' else ''} "
            f"--id-delim _ --psam {folder}/people.psam --make-pgen --out {folder / kind}"
        )
    plink(f"--pfile {folder}/plain --make-bed --out {folder}/plain")
    return folder


@pytest.fixture(autouse=True)
def in_a_copy(filesets, tmp_path, monkeypatch):
    shutil.copytree(filesets, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")


def record_kinds(name):
    data = Path(name).read_bytes()
    if data[11] & 4:
        return set(data[20 : 20 + VARIANTS])
    return {byte >> shift & 15 for byte in data[20 : 20 + VARIANTS // 2] for shift in (0, 4)}


def test_the_files_have_each_kind_of_record():
    assert record_kinds("plain.pgen") >= {0, 1, 2, 3, 4, 6}
    assert any(kind & 0x10 for kind in record_kinds("phased.pgen"))
    assert any(kind & 0x08 for kind in record_kinds("multiallelic.pgen"))
    assert {kind & 0x60 for kind in record_kinds("dosages.pgen")} >= {0, 0x20, 0x60}


@pytest.mark.parametrize(
    "making",
    [
        "--pfile plain --make-pgen",
        "--pfile plain --make-pgen format=2",
        "--pfile plain --make-pgen vzs pvar-cols=+cm,+info,+qual psam-cols=+sid",
        "--pfile plain --make-pgen pvar-cols= psam-cols=",
        "--pfile plain --make-bpgen",
        "--pfile plain --make-bpgen vzs",
        "--pfile phased --make-pgen",
        "--pfile dosages --make-pgen",
        "--dummy 70 70000 0.01 dosage-freq=0.01 phase-freq=0.5 --seed 1 --make-pgen",
        "--dummy 1 40 --seed 1 --make-pgen",
    ],
)
def test_each_layout_is_read_as_its_bed(making):
    plink(f"{making} --out made")
    reading = "--bpfile made" if "bpgen" in making else "--pfile made"
    plink(f"{reading} {'vzs' if 'vzs' in making else ''} --make-bed --out twin")
    assert converted("made.pgen") == converted("twin.bed")
    assert Path("converted.bed").read_bytes() == Path("twin.bed").read_bytes()


def test_a_bed_may_be_named_pgen():
    shutil.copy("plain.bed", "plain.pgen")
    assert rows("plain.pgen") == rows("plain.bed")


@pytest.mark.parametrize(
    "command",
    [
        "ccc {} --threshold 0.5 --maf 0.05 --hwe 1e-3",
        "ccc {} --threshold 0.5 --region 1:3007000-3050000",
        "ld {} --chr 23-26 --top 50",
        "epistasis {} --top 50",
    ],
)
def test_searches_give_the_same_rows(command):
    expected = komet(command.format("plain.bed") + " --quiet").stdout
    assert expected.count("\n") > 10
    assert komet(command.format("plain.pgen") + " --quiet").stdout == expected


def test_multiallelic_variants_are_skipped_as_in_a_vcf():
    assert rows("multiallelic.pgen") == rows("multiallelic.vcf")
    assert rows("multiallelic.pgen", "--pass-only") == rows("multiallelic.vcf", "--pass-only")
    assert notes("multiallelic.pgen") == {"multiallelic_sites": 20, "failed_filter": 10}


def missing_calls(name):
    calls = Path(name).read_bytes()[3:]
    return sum(byte >> shift & 3 == 1 for byte in calls for shift in (0, 2, 4, 6))


@pytest.mark.parametrize("option", ["", *(f"--hard-call-threshold {at}" for at in (0, 0.1, 0.25, 0.49))])
def test_dosages_are_called_as_by_plink_and_counted(option):
    plink(f"--pfile dosages {option} --make-bed --out twin")
    assert converted("dosages.pgen", option) == converted("twin.bed")
    assert notes("dosages.pgen", option).get("uncertain_dosages", 0) == (
        missing_calls("twin.bed") - missing_calls("plain.bed")
    )


def test_the_stored_calls_stand_unless_a_threshold_is_given():
    plink("--pfile dosages --hard-call-threshold 0.3 --make-pgen --out loose")
    assert converted("loose.pgen") == converted("dosages.pgen", "--hard-call-threshold 0.3")
    assert converted("loose.pgen", "--hard-call-threshold 0.1") == converted("dosages.pgen")
    parts = [notes("dosages.pgen", f"--chr {part}")["uncertain_dosages"] for part in ("1", "2-MT")]
    assert sum(parts) == notes("dosages.pgen")["uncertain_dosages"]


def test_a_store_resumes_only_with_the_same_calls():
    search = "ccc dosages.pgen --threshold 0.5 -o run.komet --quiet"
    komet(search)
    komet(f"{search} --resume")
    assert "values have changed" in komet(f"{search} --resume --hard-call-threshold 0.3", 1).stderr


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("ccc plain.pgen --top 5 --report plain.psam", 2, "plain.psam"),
        ("ccc plain.pgen --hard-call-threshold 0.5", 2, "below 0.5"),
        ("ccc plain.bed --hard-call-threshold 0.1", 2, "dosages of a .pgen"),
        ("ccc plain.pvar", 2, "name the .pgen"),
        ("ccc - --format pgen", 2, "standard input"),
        ("ccc absent.pgen", 1, "absent.pgen"),
    ],
)
def test_a_wrong_command_is_refused(line, status, words):
    assert words in komet(line, status).stderr


def cut(data):
    return data[: len(data) * 2 // 3]


def without_last_line(data):
    return data[: data.rindex(b"\n", 0, -1) + 1]


@pytest.mark.parametrize(
    ("name", "damage", "words"),
    [
        ("plain.pgen", cut, "truncated"),
        ("plain.pgen", lambda data: data[:30], "cannot be read as a .pgen"),
        ("plain.pgen", lambda _: b"", "cannot be read as a .pgen"),
        ("plain.pgen", lambda data: data + b"\0", "bytes expected"),
        (
            "plain.pgen",
            lambda data: data[:3] + struct.pack("<I", 2**31 - 9) + data[7:],
            "2,147,483,639 variants",
        ),
        (
            "plain.pgen",
            lambda data: data[:7] + struct.pack("<I", 2**31 - 9) + data[11:],
            "2,147,483,639 samples",
        ),
        ("plain.pgen", lambda data: data[:12] + struct.pack("<Q", 2**40) + data[20:], "bytes expected"),
        ("plain.pgen", lambda data: data[:20] + b"\x22" + data[21:], "record 1 is damaged"),
        ("plain.pvar", without_last_line, "plain.pvar lists 119"),
        ("plain.psam", without_last_line, "plain.psam lists 202"),
        ("multiallelic.pvar", lambda data: data.replace(b"G,T", b"G"), "more than two alleles"),
    ],
)
def test_a_damaged_file_is_named(name, damage, words):
    path = Path(name)
    path.write_bytes(damage(path.read_bytes()))
    assert words in komet(f"ccc {path.stem}.pgen --top 5", 1).stderr


def test_a_cut_or_absent_companion_is_named():
    plink("--pfile plain --make-pgen vzs --out small")
    path = Path("small.pvar.zst")
    path.write_bytes(cut(path.read_bytes()))
    assert "small.pvar.zst: the file is truncated" in komet("ccc small.pgen", 1).stderr
    path.unlink()
    assert "small.pvar is missing" in komet("ccc small.pgen", 1).stderr


def test_random_damage_is_read_or_refused():
    """A .pgen has no checksum, so a changed call cannot show."""
    rng = random.Random(2)
    statuses = set()
    for kind in ("plain", "phased", "dosages", "multiallelic") * 4:
        data = bytearray(Path(f"{kind}.pgen").read_bytes())
        for _ in range(3):
            data[rng.randrange(rng.choice([20 + VARIANTS // 2, len(data)]))] = rng.randrange(256)
        Path(f"{kind}.pgen").write_bytes(data)
        result = komet(f"convert {kind}.pgen -o out.bed --quiet", None)
        assert result.returncode == 0 or result.stderr.startswith(f"komet: {kind}.pgen"), result.stderr
        statuses.add(result.returncode)
    assert 1 in statuses
