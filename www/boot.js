// A classic script, so that it runs where the lab cannot, and can say what is missing.

(function () {
  /** The smallest module that uses a SIMD instruction. */
  var SIMD = [
    0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11,
  ];
  var UPDATE = " Open the lab in a recent Chrome, Edge, Firefox or Safari.";

  function hasModuleWorkers() {
    var asked = false;
    /** @returns {never} */
    function notice() {
      asked = true;
      throw new Error("No worker is wanted yet.");
    }
    try {
      new Worker("", Object.defineProperty({}, "type", { get: notice }));
    } catch {
      // Being asked for the type is the answer.
    }
    return asked;
  }

  function obstacle() {
    if (location.protocol === "file:") {
      return "This page was opened as a file (file://), where browsers allow no web workers. Serve its folder with a web server instead, for example with “make run” or “python3 -m http.server”.";
    }
    if (typeof WebAssembly !== "object")
      return "This browser has no WebAssembly, or has it turned off." + UPDATE;
    if (!WebAssembly.validate(new Uint8Array(SIMD))) return "This browser has no WebAssembly SIMD." + UPDATE;
    if (!hasModuleWorkers()) return "This browser has no web workers that can load modules." + UPDATE;
    if (!("toSpliced" in Array.prototype)) return "This browser has no JavaScript of 2023." + UPDATE;
    return "";
  }

  /** @param {string} sentence @param {boolean} isFatal */
  function say(sentence, isFatal) {
    if (document.readyState === "loading") {
      document.addEventListener("DOMContentLoaded", say.bind(null, sentence, isFatal));
      return;
    }
    var notice = document.createElement("p");
    notice.className = isFatal ? "notice error" : "notice info small";
    notice.setAttribute("role", isFatal ? "alert" : "status");
    notice.textContent = sentence;
    /** @type {HTMLElement} */ (document.getElementById("missing")).appendChild(notice);
    if (isFatal) /** @type {HTMLElement} */ (document.getElementById("screen")).hidden = true;
  }

  /** @param {string} tag @param {Record<string, unknown>} properties */
  function addToHead(tag, properties) {
    document.head.appendChild(Object.assign(document.createElement(tag), properties));
  }

  // Before the first paint, so that the wrong theme does not flash. ui/theme.js takes over from here.
  var theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  try {
    theme = JSON.parse(localStorage.getItem("entlab:theme") || "null") || theme;
  } catch {
    // Blocked storage costs only the choice of theme.
  }
  document.documentElement.setAttribute("data-theme", theme);

  if (obstacle()) return say(obstacle(), true);
  if (!window.isSecureContext) {
    say(
      "This page came over plain HTTP, so it cannot work offline or use the GPU. For those, open it with HTTPS.",
      false,
    );
  }
  var folder = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src).href;
  addToHead("link", {
    rel: "preload",
    as: "fetch",
    crossOrigin: "anonymous",
    href: folder + "pkg/core/entlab_bg.wasm",
  });
  addToHead("script", {
    type: "module",
    src: folder + "app.js",
    onerror: say.bind(null, "Part of the lab did not load. Check the connection, and reload the page.", true),
  });
})();
