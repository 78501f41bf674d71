ilk_layer(server)
target_link_libraries(ilk_server PUBLIC ilk_world)
