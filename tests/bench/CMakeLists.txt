add_executable(mudload telnet/mudload.cpp)
add_executable(floor telnet/floor.cpp)
target_include_directories(floor SYSTEM PRIVATE ${ASIO_INCLUDE_DIR})
target_link_libraries(floor PRIVATE Threads::Threads)
