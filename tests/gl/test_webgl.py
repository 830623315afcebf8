"""The same sources must satisfy WebGL2, whose rules are stricter than Mesa's."""

import re

from chromium import launch
from playwright.sync_api import sync_playwright

from motes.renderers.gl.sources import sources
from motes.scene import model

LINK = """programs => {
    const gl = document.createElement("canvas").getContext("webgl2");
    return Object.entries(programs).map(([name, [vertex, fragment, varyings]]) => {
        const program = gl.createProgram();
        let log = "";
        for (const [kind, text] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
            const shader = gl.createShader(kind);
            gl.shaderSource(shader, text);
            gl.compileShader(shader);
            gl.attachShader(program, shader);
            log += gl.getShaderInfoLog(shader);
        }
        gl.transformFeedbackVaryings(program, varyings, gl.SEPARATE_ATTRIBS);
        gl.linkProgram(program);
        const linked = gl.getProgramParameter(program, gl.LINK_STATUS);
        return [name, linked ? "linked" : log + gl.getProgramInfoLog(program)];
    });
}"""


def test_every_program_links_in_a_browser():
    programs = {name: [s.vertex, s.fragment, list(s.varyings)] for name, s in sources().items()}
    with sync_playwright() as playwright:
        browser = launch(playwright)
        results = dict(browser.new_page().evaluate(LINK, programs))
    assert results == dict.fromkeys(programs, "linked")


def test_constants_come_from_the_light_model():
    defined = dict(re.findall(r"^#define (\w+) (.+)$", sources()["sphere"].fragment, re.MULTILINE))
    assert float(defined["AMBIENT_KEPT"]) == model.AMBIENT_KEPT
    assert defined["LUMINANCE"] == "vec3(0.2126, 0.7152, 0.0722)"
