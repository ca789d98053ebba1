# Joins the heaps into strata_heap.h and strata_heap.c, for copying into a firmware tree.
# Run with -DHEADER=public-header -DPARTS=file,file,... -DOUTPUT=folder.
set(notice "/* The explicit heaps of strata ${VERSION}, joined from its sources by its build. */\n")

file(READ ${HEADER} text)
string(REPLACE "#include <strata/api.h>\n" "\n#ifndef STRATA_API\n#define STRATA_API\n#endif\n"
       text "${text}")
file(WRITE ${OUTPUT}/strata_heap.h "${notice}\n${text}")

set(joined "${notice}#define STRATA_HEAP_JOINED\n#include \"strata_heap.h\"\n")
string(REPLACE "," ";" parts ${PARTS})
foreach(part IN LISTS parts)
  file(READ ${part} text)
  string(REGEX REPLACE "#include (\"lib/[a-z]+/[a-z_]+\\.h\"|<strata/heap\\.h>)\n" "" text "${text}")
  string(APPEND joined "\n/* ======== ${part} ======== */\n\n${text}")
endforeach()
file(WRITE ${OUTPUT}/strata_heap.c "${joined}")
