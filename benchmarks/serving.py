"""Sentences a second through `likelier serve` on loopback, and its memory as they pass.

    python benchmarks/serving.py [--sentences 40000] [--languagetool URL]

Sixteen clients send one sentence a request to /v2/check. The sentences are those of the docs, and
one in two has a planted typo. URL is a LanguageTool server on this machine, to compare with.
"""

import argparse
import asyncio
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, repeat
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlencode, urlsplit

import psutil

ROOT = Path(__file__).resolve().parent.parent
CLIENTS, ROUNDS = 16, 4
LONG_SENTENCES = 1500


def sentences() -> Iterator[str]:
    """Without end. The typos are random, so no cache can hold the answers."""
    pages = " ".join(page.read_text("utf-8") for page in sorted(ROOT.glob("docs/*.md")))
    found = re.findall(r"[A-Z][a-z]*(?:,? [a-z]+){7,25}\.", " ".join(pages.split()))
    chance = random.Random(1)
    while True:
        sentence = chance.choice(found)
        at = chance.choice([match.start() for match in re.finditer("[a-z]", sentence)])
        slip = (
            chance.choice("abcdefghijklmnopqrstuvwxyz") if chance.random() < 0.5 else sentence[at]
        )
        yield sentence[:at] + slip + sentence[at + 1 :]


async def client(api: str, texts: Iterator[str], waits: list[float]) -> None:
    """As light as a client can be, since it shares the machine."""
    url = urlsplit(api)
    reader, writer = await asyncio.open_connection(url.hostname, url.port)
    head = f"POST {url.path}/check HTTP/1.1\r\nHost: {url.netloc}\r\n"
    head += "Content-Type: application/x-www-form-urlencoded\r\nContent-Length: "
    for text in texts:
        body, start = urlencode({"language": "en-US", "text": text}), time.perf_counter()
        writer.write(f"{head}{len(body)}\r\n\r\n{body}".encode())
        answer = await reader.readuntil(b"\r\n\r\n")
        assert answer.startswith(b"HTTP/1.1 200"), answer
        await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", answer)[1]))
        waits.append(time.perf_counter() - start)
    writer.close()


async def load(api: str, texts: Iterator[str], long: str) -> list[float]:
    waits: list[float] = []
    heavy = asyncio.create_task(client(api, repeat(long) if long else iter(()), []))
    await asyncio.gather(*(client(api, texts, waits) for _ in range(CLIENTS)))
    heavy.cancel()
    with suppress(asyncio.CancelledError):
        await heavy
    return waits


def measure(name: str, api: str, texts: Iterator[str], long: str = "") -> None:
    port = urlsplit(api).port
    server = psutil.Process(
        next(
            c.pid
            for c in psutil.net_connections()
            if c.laddr.port == port and c.status == psutil.CONN_LISTEN
        )
    )
    start, cpu = time.perf_counter(), sum(server.cpu_times()[:2])
    waits = asyncio.run(load(api, texts, long))
    seconds, cpu = time.perf_counter() - start, sum(server.cpu_times()[:2]) - cpu
    figures = (
        f"{len(waits) / seconds:,.0f}",
        f"{len(waits) / cpu:,.0f}",
        f"{1000 * median(waits):.1f}",
        f"{1000 * quantiles(waits, n=100)[-1]:.1f}",
        f"{server.memory_info().rss / 2**20:.0f}",
    )
    print(f"| {name} | {' | '.join(figures)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=40_000)
    parser.add_argument("--languagetool", metavar="URL", help="such as http://127.0.0.1:8010/v2")
    options = parser.parse_args()
    texts, size = sentences(), options.sentences // ROUNDS
    command = [sys.executable, "-m", "likelier", "serve", "--port", "0"]
    print("| Run | A second | A CPU second | Median ms | 99th centile | MB |")
    print("|---|--:|--:|--:|--:|--:|")
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            api = re.search(r"http://[\d.:]+", server.stdout.readline())[0] + "/v2"
            for done in range(1, ROUNDS + 1):
                measure(f"Up to {done * size:,}", api, islice(texts, size))
            long = " ".join(islice(texts, LONG_SENTENCES))
            measure(
                f"Beside texts of {len(long):,} characters", api, islice(texts, size // 4), long
            )
        finally:
            server.terminate()
    for name in ("LanguageTool, warming up", "LanguageTool") if options.languagetool else ():
        measure(name, options.languagetool, islice(texts, size // 4))


if __name__ == "__main__":
    main()
