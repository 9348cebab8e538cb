"""The time and memory that the largest allowed pictures take, with a cap on the decoder's memory. For Linux."""

import argparse
import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec
from PIL import Image

from campaigns.rules import pictures

# Just within the limit, and too square for a JPEG to be decoded at half size.
LARGEST = (7071, 7071)
CASES = {
    "JPEG from a 50-megapixel phone": ((8160, 6120), "RGB", "JPEG", {"quality": 92}),
    "JPEG, square": (LARGEST, "RGB", "JPEG", {"quality": 92}),
    "JPEG, progressive": (LARGEST, "RGB", "JPEG", {"progressive": True, "subsampling": 0}),
    "PNG with transparency": (LARGEST, "RGBA", "PNG", {"compress_level": 1}),
    "GIF": (LARGEST, "L", "GIF", {}),
    "WebP": (LARGEST, "RGB", "WEBP", {"method": 0}),
    "PNG of 51 million pixels": ((7142, 7142), "L", "PNG", {"compress_level": 1}),
}


def write_case(name: str, file: Path) -> None:
    size, mode, kind, options = CASES[name]
    noise = Image.merge(mode, [Image.effect_noise((800, 800), 40) for _ in mode])
    noise.resize(size, Image.Resampling.NEAREST).save(file, kind, **options)


def measure(file: Path, cap: int) -> str:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (cap * 2**20, cap * 2**20))

    with file.open("rb") as source:
        command = [sys.executable, "-P", pictures.__file__]
        process = subprocess.Popen(command, stdin=source, stdout=subprocess.PIPE, preexec_fn=limit)
        assert process.stdout
        output = process.stdout.read()
        *_, usage = os.wait4(process.pid, 0)
    outcome = msgspec.msgpack.decode(output, type=pictures.Encoded | str) if output else "It crashed."
    said = outcome if isinstance(outcome, str) else f"stored as {len(outcome.full) / 2**20:.1f} MB"
    return f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB, {said}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "caps", type=int, nargs="*", default=[512, 1024], help="in MB; each is tried if the last failed"
    )
    caps = parser.parse_args().caps
    with tempfile.TemporaryDirectory() as folder:
        for name in CASES:
            # Drawn elsewhere, since a child's peak of memory starts from its parent's.
            writer = multiprocessing.Process(target=write_case, args=(name, file := Path(folder, "image")))
            writer.start()
            writer.join()
            for cap in caps:
                result = measure(file, cap)
                print(f"{name} ({file.stat().st_size / 2**20:.0f} MB), capped at {cap} MB: {result}", flush=True)
                if "stored" in result or "pixels" in result:
                    break


if __name__ == "__main__":
    main()
