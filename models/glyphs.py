"""Which Chinese characters look alike, by the directions of their strokes in a font."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import gaussian_filter
from sources import debian

FONT = "usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf"
SIZE, CELL, BLUR = 48, 4, 3.5  # pixels
DIRECTIONS, COMPONENTS = 4, 64


def similarities(characters: Sequence[str]) -> np.ndarray:
    """The cosine for each pair, of blurred histograms of oriented gradients."""
    font = ImageFont.truetype(debian("fonts-droid-fallback") / FONT, SIZE)
    images = np.stack([_drawn(character, font) for character in characters])
    down, across = np.gradient(gaussian_filter(images, (0, 0.8, 0.8)), axis=(1, 2))
    strength, angle = np.hypot(across, down), np.arctan2(down, across)
    planes = (strength * np.cos(angle - k * np.pi / DIRECTIONS) ** 8 for k in range(DIRECTIONS))
    cells = slice(CELL // 2, None, CELL)
    blurred = [gaussian_filter(plane, (0, BLUR, BLUR))[:, cells, cells] for plane in planes]
    vectors = np.sqrt(np.stack(blurred, 1)).reshape(len(characters), -1)
    vectors -= vectors.mean(0)
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    # Half whitened, so that the layout that thousands of characters share counts for less.
    vectors = vectors @ axes[:, -COMPONENTS:] / variances[-COMPONENTS:] ** 0.25
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    inked = images.any((1, 2)) & np.array([ord(character) <= 0xFFFF for character in characters])
    return vectors @ vectors.T * np.outer(inked, inked)


def _drawn(character: str, font: ImageFont.FreeTypeFont) -> np.ndarray:
    image = Image.new("L", (SIZE, SIZE))
    ImageDraw.Draw(image).text((SIZE / 2, SIZE / 2), character, 255, font, "mm")
    return np.asarray(image, np.float32) / 255
