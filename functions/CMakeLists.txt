ilk_layer(functions)
target_link_libraries(ilk_functions PUBLIC ilk_atoms PkgConfig::utf8proc)
