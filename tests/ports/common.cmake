# What the toolchains share. cmocka is not installed for them, so its stand-in serves.
set(CMAKE_SYSTEM_NAME Linux)
set(CMOCKA_LIBRARY m CACHE STRING "")
set(CMOCKA_HEADERS ${CMAKE_CURRENT_LIST_DIR}/../firmware/stand_ins)
set(STRATA_COMMAND OFF CACHE BOOL "")
