find_package(ZLIB REQUIRED)

ilk_layer(world)
target_link_libraries(ilk_world PUBLIC ilk_functions nlohmann_json::nlohmann_json SQLite::SQLite3 Threads::Threads)
target_link_libraries(ilk_world PRIVATE ZLIB::ZLIB ${cctz})
ilk_embed(ilk_world prelude.ilk)
ilk_embed(ilk_world commands/prelude.ilk)
