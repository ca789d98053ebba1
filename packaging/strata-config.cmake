# Defines strata::strata (shared), strata::static and strata::malloc (the C library's names).
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/strata-targets.cmake)
