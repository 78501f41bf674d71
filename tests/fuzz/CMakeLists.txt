# A project of its own, since it is built with libFuzzer's instrumentation.
cmake_minimum_required(VERSION 3.22)
project(ilk_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
get_filename_component(root ../.. ABSOLUTE)
add_compile_options(-O1 -g1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)

file(GLOB sources CONFIGURE_DEPENDS ${root}/server/display/*.cpp ${root}/server/telnet/*.cpp ${root}/server/web/*.cpp)
add_library(readers STATIC ${sources} ${root}/functions/text/style.cpp ${root}/functions/text/unicode.cpp
            ${root}/server/net/address.cpp ${root}/server/session/client.cpp ${root}/server/session/gmcp.cpp)
target_include_directories(readers PUBLIC ${root})
target_compile_definitions(readers PUBLIC ILK_SOURCE_DIR="${root}")
target_link_libraries(readers PUBLIC crypto fmt http_parser utf8proc wslay z)

foreach(target telnet web)
  add_executable(fuzz_${target} ${target}.cpp)
  target_link_libraries(fuzz_${target} readers)
endforeach()

file(GLOB importer CONFIGURE_DEPENDS ${root}/world/import/*.cpp ${root}/world/import/*/*.cpp
     ${root}/functions/syntax/*.cpp ${root}/functions/value/*.cpp)
add_executable(fuzz_circle circle.cpp ${importer} ${root}/atoms/suggest.cpp ${root}/world/files/files.cpp)
target_link_libraries(fuzz_circle readers)

# These need a whole world around them.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SQLite3 REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(re2 REQUIRED re2)
find_library(cctz cctz REQUIRED)
set(CMAKE_UNITY_BUILD ON)
set(ILK_SANITIZE address,undefined)
# Tracing each comparison would take most of the time that making a world does. Their dictionaries know the words.
add_compile_options(-fno-sanitize-coverage=trace-cmp)
include(${root}/cmake/layers.cmake)
foreach(layer atoms functions world)
  add_subdirectory(${root}/${layer} ${layer})
endforeach()
foreach(target commands json language)
  add_executable(fuzz_${target} ${target}.cpp)
  target_compile_definitions(fuzz_${target} PRIVATE ILK_SOURCE_DIR="${root}")
  target_link_libraries(fuzz_${target} ilk_world)
endforeach()

file(GLOB language_server CONFIGURE_DEPENDS ${root}/server/lsp/*.cpp)
add_executable(fuzz_lsp language_server.cpp ${language_server} ${root}/server/console/help.cpp ${root}/server/console/why.cpp)
set_target_properties(fuzz_lsp PROPERTIES UNITY_BUILD OFF)
target_include_directories(fuzz_lsp PRIVATE ${root})
target_link_libraries(fuzz_lsp ilk_world)
