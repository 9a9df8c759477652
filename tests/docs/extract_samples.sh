#!/usr/bin/env bash
# Makes one program of the manual's C++ samples: extract_samples.sh OUT.cpp PAGE.md...
# A page's samples run in order in one function. One that begins with "struct" stands before that function.
set -euo pipefail
out=$1
shift
awk '
  function end_page() {
    if (body != "") { pages = pages "namespace page" ++count " {\n" types "void run() {\n" body "}\n}\n"; calls = calls "page" count "::run();\n" }
    body = types = ""
  }
  FNR == 1 { end_page() }
  /^```cpp$/ { inside = first = 1; next }
  /^```$/ { inside = 0 }
  inside && /^#include/ { includes = includes $0 "\n"; next }
  inside {
    if (first) is_type = /^(\/\/\/|struct)/
    line = "#line " FNR " \"" FILENAME "\"\n" $0 "\n"
    if (is_type) types = types line; else body = body line
    first = 0
  }
  END {
    end_page()
    print "#include <foldwise/foldwise.hpp>\n#include <iostream>\n#include \"compiled_families.hpp\"\n" includes "namespace fw = foldwise;\n" pages
    print "int main() {\n" calls "std::cout << \"Ran the samples of " count " pages.\\n\";\n}"
  }' "$@" >"$out"
