find_package(Catch2 REQUIRED)

add_library(ilk_test_support INTERFACE)
target_include_directories(ilk_test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(ilk_test_support INTERFACE ILK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One Catch2 program for each layer, from the folder of its name.
foreach(layer atoms functions world server)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  if(sources)
    add_executable(test_${layer} ${sources})
    target_compile_options(test_${layer} PRIVATE -O0)
    target_link_libraries(test_${layer} PRIVATE ilk_${layer} ilk_test_support Catch2::Catch2WithMain)
    add_test(NAME ${layer} COMMAND test_${layer})
  endif()
endforeach()
