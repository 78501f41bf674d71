ilk_layer(atoms)
target_link_libraries(ilk_atoms PUBLIC fmt::fmt)
