"""A user with only a mouse, who finds things by reading the window."""
import contextlib
import functools
import subprocess
import time

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from desk import TIED, end, wait_for

FINE = 8  # Text is drawn this much larger and then reduced, so that hinting does not space it.


@contextlib.contextmanager
def window_manager(folder):
    """Runs openbox. It draws no title bars, with which xdotool misplaces a window."""
    config = folder / "openbox.xml"
    config.write_text('<openbox_config xmlns="http://openbox.org/3.4/rc"><applications>'
                      '<application class="*"><decor>no</decor></application>'
                      '</applications></openbox_config>')
    manager = subprocess.Popen([*TIED, "openbox", "--config-file", config],
                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        wait_for(lambda: subprocess.run(["xdotool", "get_num_desktops"],
                                        capture_output=True).returncode == 0, "openbox")
        yield
    finally:
        end(manager)


@functools.cache
def lettering(text, points, bold):
    pattern = "Inter:semibold" if bold else "Inter:regular"
    path = subprocess.run(["fc-match", "--format=%{file}", pattern], capture_output=True,
                          text=True, check=True).stdout
    font = ImageFont.truetype(path, points * FINE)
    width = int(font.getlength(text) / FINE) + 11
    large = Image.new("L", (width * FINE, (points + 4) * FINE))
    ImageDraw.Draw(large).text((5 * FINE, points * FINE), text, 255, font, anchor="ls")
    shape = np.asarray(large.reduce(FINE), float)
    return (shape - shape.mean()) / np.linalg.norm(shape - shape.mean())


def likeness(picture, shape):
    """The correlation of `shape` with each place in `picture`, from 0 to 1, in either polarity."""
    height, width = shape.shape

    def sums(image):
        total = np.pad(image, ((1, 0), (1, 0))).cumsum(0).cumsum(1)
        return (total[height:, width:] - total[:-height, width:] - total[height:, :-width]
                + total[:-height, :-width])

    size = [-(-side // 64) * 64 for side in picture.shape]  # Sizes that transform quickly.
    product = np.fft.irfft2(np.fft.rfft2(picture, size) * np.fft.rfft2(shape, size).conj(), size)
    variation = sums(picture ** 2) - sums(picture) ** 2 / shape.size
    rows, columns = variation.shape
    return np.abs(product[:rows, :columns]) / np.sqrt(np.maximum(variation, 1000))


class Mouse:
    def __init__(self, window):
        self.window = window

    def see(self, text, left=0, top=0, right=None, bottom=None, points=12, bold=False,
            least=0.85):
        """The middle of this text, within those bounds, or None."""
        shape = lettering(text, points, bold)
        match = likeness(self.window.pixels()[top:bottom, left:right, 1].astype(float), shape)
        y, x = np.unravel_index(match.argmax(), match.shape)
        if match[y, x] < least:
            return None
        return left + x + shape.shape[1] // 2, top + y + shape.shape[0] // 2

    def find(self, text, **where):
        return wait_for(lambda: self.see(text, **where), f'"{text}" in the window', 30)

    def wait_until_gone(self, text, **where):
        wait_for(lambda: not self.see(text, **where), f'"{text}" to go', 30)

    def click(self, text, **where):
        self.window.click(*self.find(text, **where))

    def menu(self, title, *items):
        """Each step is sought beside the one before, as the panel may show the same words."""
        x, y = self.find(title, bottom=80 if title[0].isdigit() else 34)
        self.window.click(x, y)
        bounds = {"left": max(x - 40, 0), "right": x + 260, "top": y + 14}
        for item in items:
            x, y = self.find(item, **bounds)
            self.window.click(x, y)
            bounds = {"left": x + 60, "right": x + 560, "top": 34}

    def choose_file(self, title, path):
        """Answers the desktop's chooser."""
        def search():
            return subprocess.run(["xdotool", "search", "--onlyvisible", "--name", f"^{title}$"],
                                  capture_output=True, text=True).stdout.split()

        chooser = wait_for(search, "the chooser")[0]
        self.window.xdotool("windowactivate", "--sync", chooser, "key", "ctrl+l", "ctrl+a")
        self.window.xdotool("type", "--delay", 20, path)

        def accepted():
            """The chooser may miss a Return, and one too many must not reach the viewer."""
            subprocess.run(["xdotool", "windowfocus", chooser, "getwindowname", chooser,
                            "key", "Return"], capture_output=True)
            deadline = time.monotonic() + 3
            wait_for(lambda: not search() or time.monotonic() > deadline, "the chooser's answer")
            return not search()

        wait_for(accepted, "the chooser to close")
