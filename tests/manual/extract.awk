# Turns the cpp blocks of Markdown files into one C++ file. Each block is a function's body, after
# the declarations in the "given:" comment before it.
/^<!-- given: .* -->$/ { given = substr($0, 13, length($0) - 16) }
inside && /^```$/ { inside = 0; functions = functions "}\n" }
inside && /^#include/ { print; functions = functions "\n"; next }
inside { functions = functions $0 "\n" }
/^```cpp$/ {
  inside = 1
  functions = functions "void block_" (++blocks) "() {\n" given "\n#line " (FNR + 1) " \"" FILENAME "\"\n"
  given = ""
}
END {
  if (blocks == 0) print "#error the manual has no code"
  printf "%s", functions
}
