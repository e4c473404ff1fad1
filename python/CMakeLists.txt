# The library and the command inside the Python package.

# The library has no version in its name, because a wheel cannot hold symbolic links.
set_property(TARGET tunefft PROPERTY VERSION)
set_property(TARGET tunefft PROPERTY SOVERSION)
set_target_properties(tunefft_command PROPERTIES INSTALL_RPATH "${TUNEFFT_ORIGIN}/..")
install(TARGETS tunefft tunefft_command LIBRARY DESTINATION tunefft COMPONENT python
        RUNTIME DESTINATION tunefft/bin COMPONENT python)
