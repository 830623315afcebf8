// Links ES modules that arrive as deflated text, since a widget or a lone file has no folder to import from.
// Viewers on one page share the modules, and with them one WebGL context.

async function load(entry, packed, digest) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const sources = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  const urls = (globalThis[Symbol.for(`motes ${digest}`)] ??= {});
  const link = (name) => {
    if (!urls[name]) {
      const code = sources[name].replace(/from "\.\/(.+?)"/g, (_, file) => `from "${link(file)}"`);
      const named = `${code}\n//# sourceURL=motes/${name}`;
      urls[name] = URL.createObjectURL(new Blob([named], { type: "text/javascript" }));
    }
    return urls[name];
  };
  return import(link(entry));
}
