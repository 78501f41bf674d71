ilk_layer(functions)
target_link_libraries(ilk_functions PUBLIC ilk_atoms PkgConfig::utf8proc)
target_link_libraries(ilk_functions PRIVATE ${re2_LINK_LIBRARIES})
target_include_directories(ilk_functions SYSTEM PRIVATE ${re2_INCLUDE_DIRS})

# The VM's loop: keep each instruction's own jump to the next.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set_source_files_properties(vm/execute.cpp PROPERTIES COMPILE_OPTIONS
    "-fno-crossjumping;-fno-gcse;-fno-tree-tail-merge;-fcf-protection=none")
endif()

# A batch's loops over its lanes are written for the optimiser to split by their tests, and to vectorise.
set_source_files_properties(vm/batch.cpp vm/batch_calls.cpp vm/batch_turns.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3;-fno-math-errno;-fno-trapping-math;-ftree-slp-vectorize;-ffp-contract=off>")

# What is inlined into the VM's loop, and so its speed, must not depend on what is compiled with it.
set_source_files_properties(vm/execute.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
