// Duktape, a JavaScript interpreter, on a mix of calls, objects, strings and regular expressions.

#include <duktape.h>
#include <stdio.h>
#include <stdlib.h>

static const char Script[] =
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
    "function tree(d) { return d ? {l: tree(d - 1), r: tree(d - 1)} : null; }"
    "function size(t) { return t ? 1 + size(t.l) + size(t.r) : 0; }"
    "function round(seed) {"
    "  var words = [], seen = {}, sum = fib(17) + size(tree(9));"
    "  for (var i = 0; i < 1500; i++) {"
    "    seed = (seed * 1103 + 12345) % 65521;"
    "    words.push(String.fromCharCode(97 + seed % 26, 97 + seed % 23, 48 + seed % 7));"
    "    seen[words[i]] = (seen[words[i]] || 0) + Math.floor(Math.sqrt(i));"
    "  }"
    "  words.sort(function(a, b) { return a < b ? -1 : a > b ? 1 : 0; });"
    "  sum += words.join(' ').replace(/[aeiou]+\\d/g, '#').length;"
    "  try { JSON.parse(JSON.stringify(words) + '!'); } catch (e) { sum += 1; }"
    "  return sum + Object.keys(seen).length;"
    "}"
    "var total = 0;"
    "for (var r = 0; r < rounds; r++) total += round(r);"
    "total";

int main(int Count, char **Arguments) {
  duk_context *Engine = duk_create_heap_default();
  duk_push_int(Engine, Count > 1 ? atoi(Arguments[1]) : 100);
  duk_put_global_string(Engine, "rounds");
  duk_eval_string(Engine, Script);
  puts(duk_safe_to_string(Engine, -1));
  duk_destroy_heap(Engine);
  return 0;
}
