# Runs during the installation: links PREFIX/X to each PREFIX/TALLY_HOME/X installed so far.

foreach(file IN LISTS CMAKE_INSTALL_MANIFEST_FILES)
  if(file MATCHES "^(.*)/${TALLY_HOME}/(.+)$")
    set(link "${CMAKE_MATCH_1}/${CMAKE_MATCH_2}")
    get_filename_component(folder "${link}" DIRECTORY)
    # Unlike MAKE_DIRECTORY, this heeds DESTDIR.
    file(INSTALL DESTINATION "${folder}" TYPE DIRECTORY MESSAGE_NEVER FILES "")
    # The folder may itself be a link, as /bin is.
    file(REAL_PATH "$ENV{DESTDIR}${folder}" real_folder)
    file(REAL_PATH "$ENV{DESTDIR}${CMAKE_MATCH_1}/${TALLY_HOME}" real_home)
    file(RELATIVE_PATH target "${real_folder}" "${real_home}/${CMAKE_MATCH_2}")
    file(CREATE_LINK "${target}" "$ENV{DESTDIR}${link}" SYMBOLIC)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${link}")
  endif()
endforeach()
