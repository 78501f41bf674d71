cmake_minimum_required(VERSION 3.22)
project(ilk VERSION 0.1.0 DESCRIPTION "A MUD server built on atoms and multiple dispatch" LANGUAGES CXX)

option(ILK_TESTS "Build the tests" OFF)
option(ILK_WERROR "Treat warnings as errors" OFF)
set(ILK_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# A Value is written as two words. Read back as one vector, it would wait for both to reach the cache.
add_compile_options($<$<CONFIG:Release>:-fno-tree-slp-vectorize>)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${ILK_WERROR}>:-Werror>)
if(CMAKE_UNITY_BUILD)
  # GCC takes a source that a unit includes for a header, where a file-local member's type would be a fault.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endif()
if(ILK_SANITIZE)
  # The check of vtables opens a pipe, so it cries wolf in the test that runs out of file descriptors.
  add_compile_options(-fsanitize=${ILK_SANITIZE} -fno-sanitize=vptr -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${ILK_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(SQLite3 REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

include(cmake/layers.cmake)
add_subdirectory(atoms)
add_subdirectory(functions)
add_subdirectory(world)
add_subdirectory(server)
add_subdirectory(packaging)
add_subdirectory(tests/bench EXCLUDE_FROM_ALL)

if(ILK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
