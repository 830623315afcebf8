"""render, view, info and demo."""

from pathlib import Path
from typing import Annotated, Any

import typer

from motes.cli.terminal import say
from motes.cli.words import read_words, with_plot_options, with_read_options
from motes.signals import unwinding_on_termination

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _output(about: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=about, rich_help_panel="Output", **more)


def _movie(about: str, **more: Any) -> Any:
    return typer.Option(help=about, rich_help_panel="Movies and clusters", **more)


Inputs = Annotated[
    list[Path],
    typer.Argument(
        metavar="INPUT",
        help="A data file, a .toml scene, - for standard input, or the files of one cloud or run.",
    ),
]
Width = Annotated[str | None, _output("1600 pixels, or a length such as 89mm.", metavar="SIZE")]
Height = Annotated[
    str | None, _output("By default 1200, or for a length, 3/4 of the width.", metavar="SIZE")
]
AsLines = Annotated[
    bool, typer.Option("--lines", help="Join the rows in order.", rich_help_panel="Lines")
]
Samples = Annotated[int | None, _output("For each pixel. By default, enough to hide noise.")]


@app.callback(invoke_without_command=True)
def overview(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """3D scatter plots under real light."""
    if version:
        from motes import __version__

        say(f"motes {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


@app.command()
@with_plot_options
def render(
    sources: Inputs,
    output: Annotated[
        Path,
        _output(
            ".png, .jpg, .tif, .pdf, .svg, .html, .toml, .sb3, .mp4, .gif, .webp or %04d.png.",
            "--output",
            "-o",
        ),
    ],
    width: Width = None,
    height: Height = None,
    dpi: Annotated[float | None, _output("Pixels to an inch. For a length, 300.")] = None,
    font_size: Annotated[float | None, _output("In points. For a length, 7.")] = None,
    lines: AsLines = False,
    samples: Samples = None,
    seed: Annotated[int, _output("Picks the random samples.")] = 0,
    threads: Annotated[int | None, _output("By default, one for each core.")] = None,
    backend: Annotated[str, _output("cpu or gl.", metavar="NAME")] = "cpu",
    stats: Annotated[bool, _output("Print the counts of rays.", "--stats")] = False,
    block: Annotated[int, _output("The size of a Scratch project's last pass.")] = 3,
    thumbnail: Annotated[Path | None, _output("A PNG of a Scratch project's stage.")] = None,
    frames: Annotated[
        str | None,
        _movie("By default 120, or all the steps. 10:50:2 picks steps.", metavar="COUNT"),
    ] = None,
    fps: Annotated[float | None, _movie("Frames a second. By default, 25.")] = None,
    motion: Annotated[str | None, _movie("turntable, light or trajectory.", metavar="LIST")] = None,
    time: Annotated[str | None, _movie("Play a table by this column.", metavar="COLUMN")] = None,
    scheduler: Annotated[str | None, _movie("A running Dask scheduler.", metavar="ADDRESS")] = None,
    workers: Annotated[int | None, _movie("Start this many Dask workers here.")] = None,
    **words: Any,
) -> None:
    """Draw a data file or a scene."""
    from motes.cli.inputs import open_plot
    from motes.errors import notice
    from motes.export.files import export
    from motes.export.request import ExportRequest
    from motes.figure.figure import export_on
    from motes.layout.size import PageSize
    from motes.parallel.executor import connect
    from motes.scene.settings import RenderOptions

    given = read_words(words)
    request = ExportRequest.checked(
        output,
        [source.expanduser() for source in sources],
        PageSize.checked(*_sides(width, height), dpi, font_size),
        RenderOptions(samples, seed, threads, backend),
        block=block,
        thumbnail=thumbnail,
        frames=frames,
        fps=fps,
        motion=motion,
        time=time,
    )
    with unwinding_on_termination(), connect(scheduler, workers) as executor:
        plot = open_plot(sources, given, executor, lines)
        traced = export_on(executor, plot, request) if executor else export(plot, request)
    say(f"Wrote {request.path}")
    if stats and traced:
        for line in "\n\n".join(str(frame.stats) for frame in traced).splitlines():
            say(line)
    elif stats and request.movie:
        notice("--stats counts the rays of one picture, and not of a movie.")
    elif stats:
        notice(f"No rays are traced for a {output.suffix} file, so --stats has none to count.")


@app.command()
@with_plot_options
def view(
    sources: Inputs,
    port: Annotated[int, _output("On 127.0.0.1. By default, any that is free.")] = 0,
    browser: Annotated[bool, _output("Open the address that is printed.")] = True,
    time: Annotated[str | None, _output("A column for the slider.", metavar="COLUMN")] = None,
    lines: AsLines = False,
    **words: Any,
) -> None:
    """Explore a data file or a scene in the browser."""
    from motes.cli.inputs import open_plot
    from motes.figure.figure import figure_of, link_of
    from motes.viewer.hosts import show_in_browser

    figure = figure_of(open_plot(sources, read_words(words), as_lines=lines))
    if time is not None:
        link_of(figure).play(time)
    show_in_browser(link_of(figure), port, browser, block=True, outlive_tabs=True)


@app.command()
@with_read_options
def info(sources: Inputs, **words: Any) -> None:
    """Show a file's columns, with their types, counts and bounds."""
    from motes.cli.inputs import is_scene, one_source
    from motes.cli.summary import describe_data, describe_scene

    source, reading = one_source(sources), read_words(words)
    for line in describe_scene(source) if is_scene(source) else describe_data(source, reading):
        say(line)


@app.command()
def demo(
    output: Annotated[Path, _output("The folder.", "--output", "-o")] = Path("motes-demo"),
    width: Width = None,
    height: Height = None,
    samples: Samples = None,
) -> None:
    """Draw the two examples that come with motes."""
    from motes.cli.inputs import open_plot
    from motes.figure.figure import figure_of

    # A wheel holds the examples in the package. A source folder has them beside src.
    package = Path(__file__).parent.parent
    shipped = package / "examples"
    examples = shipped if shipped.is_dir() else package.parent.parent / "examples"
    output.expanduser().mkdir(parents=True, exist_ok=True)
    titled = {"color": "digit", "title": "1,797 handwritten digits"}
    for name, given in (("spheres.toml", {}), ("digits.csv", titled)):
        picture = (output / name).with_suffix(".png")
        figure = figure_of(open_plot([examples / name], given))
        figure.save(picture, *_sides(width, height), samples=samples)
        say(f"Wrote {picture}")


def _sides(width: str | None, height: str | None) -> tuple[int | str, int | str]:
    from motes.layout.size import HEIGHT, WIDTH

    return WIDTH if width is None else width, HEIGHT if height is None else height
