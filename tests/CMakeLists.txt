find_package(Catch2 REQUIRED)
# Test files name their helpers freely.
set(CMAKE_UNITY_BUILD OFF)

add_library(ilk_test_support INTERFACE)
target_include_directories(ilk_test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(ilk_test_support INTERFACE ILK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One Catch2 program for each layer, from the folder of its name. Any may set its scene with a whole world.
foreach(layer atoms functions world server)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  if(sources)
    add_executable(test_${layer} ${sources})
    target_compile_options(test_${layer} PRIVATE -O0)
    target_link_libraries(test_${layer} PRIVATE ilk_${layer} ilk_world ilk_test_support Catch2::Catch2WithMain)
    add_test(NAME ${layer} COMMAND test_${layer})
  endif()
endforeach()

set(root ${PROJECT_SOURCE_DIR})

add_test(NAME data:fmt COMMAND ilk fmt --check data WORKING_DIRECTORY ${root})

# Every world and package that has transcripts plays them, and loads without a warning.
file(GLOB_RECURSE worlds CONFIGURE_DEPENDS RELATIVE ${root} ${root}/data/*.transcript ${root}/tests/packages/*.transcript)
list(TRANSFORM worlds REPLACE "/tests/.*" "")
list(REMOVE_DUPLICATES worlds)
foreach(world ${worlds})
  add_test(NAME ${world}:test COMMAND ilk test ${world} WORKING_DIRECTORY ${root})
  # These show the language: only their transcripts call their functions, which `check` rightly points out.
  if(world MATCHES "^data/examples/(attributes|language|systems)$")
    continue()
  endif()
  add_test(NAME ${world}:check COMMAND ilk check ${world} WORKING_DIRECTORY ${root})
  set_tests_properties(${world}:check PROPERTIES FAIL_REGULAR_EXPRESSION "warning:")
endforeach()

# The system's Python is the one that sees the system's websocket package.
find_program(ILK_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
foreach(script ${scripts})
  cmake_path(GET script PARENT_PATH folder)
  cmake_path(GET script STEM module)
  add_test(NAME ${folder}/${module} COMMAND ${ILK_PYTHON} -B -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  set_tests_properties(${folder}/${module} PROPERTIES
                       ENVIRONMENT "ILK=$<TARGET_FILE:ilk>;PYTHONPATH=${root}/tests/e2e")
endforeach()

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.md ${root}/docs/*.md ${root}/tests/*/README.md)
file(GLOB_RECURSE readmes CONFIGURE_DEPENDS RELATIVE ${root} ${root}/data/README.md)
foreach(page ${pages} ${readmes})
  add_test(NAME ${page} COMMAND ${ILK_PYTHON} -B tests/docs/check_page.py $<TARGET_FILE:ilk> ${page}
           WORKING_DIRECTORY ${root})
endforeach()

add_test(NAME docs/built-ins.md:current WORKING_DIRECTORY ${root} COMMAND sh -c
         "\"$0\" reference | diff -u docs/built-ins.md - || { echo 'Run: ilk reference > docs/built-ins.md'; exit 1; }"
         $<TARGET_FILE:ilk>)
