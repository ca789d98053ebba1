# What the toolchains share. cmocka is not installed for them, so its stand-in serves.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_FLAGS_INIT "-idirafter ${CMAKE_CURRENT_LIST_DIR}/../firmware/stand_ins")
set(CMOCKA_LIBRARY m CACHE STRING "")
set(STRATA_COMMAND OFF CACHE BOOL "")
