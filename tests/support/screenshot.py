"""Turns the output of `tmux capture-pane -e -p` into an SVG picture of that screen.

usage: screenshot.py COLUMNS [light] <capture >picture.svg
"""
import html
import re
import sys

WIDTH, HEIGHT, MARGIN = 8.4, 17, 8
BASIC = {31: "#e5534b", 32: "#3fa34d", 36: "#2aa9b8"}


def indexed_colour(index):
    if index >= 232:
        return "#" + f"{8 + 10 * (index - 232):02x}" * 3
    levels = [(index - 16) // 36, (index - 16) // 6 % 6, (index - 16) % 6]
    return "#" + "".join(f"{55 + 40 * level if level else 0:02x}" for level in levels)


def apply(style, codes):
    while codes:
        code = codes.pop(0)
        if code == 0:
            style.clear()
        elif code in (38, 48):
            style[code] = indexed_colour(codes[1])
            del codes[:2]
        elif code in (39, 49):
            style.pop(code - 1, None)
        elif code in BASIC:
            style[38] = BASIC[code]
        else:
            style[code] = True


def draw(text, column, row, style, ink, paper):
    x, y = MARGIN + column * WIDTH, MARGIN + row * HEIGHT
    front, back = style.get(38, ink), style.get(48, paper)
    if 7 in style:
        front, back = back, front
    if back != paper:
        print(f'<rect x="{x:.1f}" y="{y}" width="{len(text) * WIDTH:.1f}" height="{HEIGHT}" fill="{back}"/>')
    extras = ' font-weight="bold"' * (1 in style) + ' opacity=".6"' * (2 in style)
    # Each word has its own place, so that the columns hold in any font.
    for word in re.finditer("[\u2588-\u258f]|[^ \u2588-\u258f]+", text):
        left, eighths = x + word.start() * WIDTH, 0x2590 - ord(word[0][0])
        if 1 <= eighths <= 8:
            print(f'<rect x="{left:.1f}" y="{y + 1}" width="{eighths * WIDTH / 8:.1f}" height="{HEIGHT - 2}" fill="{front}"/>')
        else:
            print(f'<text x="{left:.1f}" y="{y + 13}" textLength="{len(word[0]) * WIDTH:.1f}" fill="{front}"{extras}>{html.escape(word[0])}</text>')


def main():
    ink, paper = ("#1f2328", "#ffffff") if sys.argv[2:] == ["light"] else ("#dde3ea", "#1c2128")
    sys.stdout.reconfigure(encoding="utf-8")
    lines = sys.stdin.buffer.read().decode().splitlines()
    size = f'width="{int(sys.argv[1]) * WIDTH + 2 * MARGIN:.0f}" height="{len(lines) * HEIGHT + 2 * MARGIN}"'
    print(f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="monospace" font-size="14" shape-rendering="crispEdges">')
    print(f'<rect {size} fill="{paper}"/>')
    style = {}
    for row, line in enumerate(lines):
        column = 0
        for codes, text in re.findall("\x1b\\[([0-9;]*)m|([^\x1b]+)", line):
            if text:
                draw(text, column, row, style, ink, paper)
                column += len(text)
            else:
                apply(style, [int(code or 0) for code in codes.split(";")])
    print("</svg>")


main()
