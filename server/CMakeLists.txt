find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(crypt REQUIRED IMPORTED_TARGET libcrypt)
find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)
find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)
find_library(WSLAY_LIBRARY wslay REQUIRED)

ilk_layer(server)
target_compile_definitions(ilk_server PRIVATE ASIO_NO_DEPRECATED)
if(ILK_SANITIZE STREQUAL thread)
  # GCC warns of each of Asio's fences. Tasks cross threads through its queue, whose lock is understood.
  target_compile_options(ilk_server PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
endif()
target_include_directories(ilk_server SYSTEM PRIVATE ${ASIO_INCLUDE_DIR})
target_link_libraries(ilk_server PUBLIC ilk_world ZLIB::ZLIB)
target_link_libraries(ilk_server PRIVATE OpenSSL::SSL PkgConfig::crypt PkgConfig::sodium ${HTTP_PARSER_LIBRARY}
                      ${WSLAY_LIBRARY})

find_package(CLI11 REQUIRED)
pkg_check_modules(readline REQUIRED IMPORTED_TARGET readline)
target_link_libraries(ilk_server PRIVATE PkgConfig::readline)

add_library(ilk_main OBJECT cli/main.cpp)
target_link_libraries(ilk_main PRIVATE ilk_server CLI11::CLI11)
target_compile_definitions(ilk_main PRIVATE ILK_VERSION="${PROJECT_VERSION}")
# It only reads options, and optimising CLI11 would double the time that it takes to build.
target_compile_options(ilk_main PRIVATE -O0)

# The linker keeps the first copy of each inline function, such as std::string's, so the slow ones go last.
add_executable(ilk $<TARGET_OBJECTS:ilk_functions> $<TARGET_OBJECTS:ilk_atoms> $<TARGET_OBJECTS:ilk_world>
                   $<TARGET_OBJECTS:ilk_server> $<TARGET_OBJECTS:ilk_main>)
target_link_libraries(ilk PRIVATE ilk_server)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/data ${PROJECT_BINARY_DIR}/share/ilk SYMBOLIC)
