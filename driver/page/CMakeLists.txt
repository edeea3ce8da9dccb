# Puts the page's files and D3 into one string in tally-core.

# Each comes after those that it needs.
set(modules array collection color format interpolate time time-format scale axis path shape
  hierarchy selection)
set(scripts format profile address widgets table chart reported flame_tree flame endings overview
  functions source sites regions job lanes openmp messages latency locks io memory events changes
  scaling main)

find_path(TALLY_NODE_MODULES d3-selection/dist/d3-selection.min.js
  HINTS "${PROJECT_BINARY_DIR}/d3/node_modules" PATHS /usr/share/nodejs
  DOC "The folder that holds D3's modules")
set(libraries "")
set(licences "")
foreach(module IN LISTS modules)
  set(folder "${TALLY_NODE_MODULES}/d3-${module}")
  if(NOT EXISTS "${folder}/dist/d3-${module}.min.js")
    message(WARNING "d3-${module} was not found, so tally will write no HTML; see docs/page.md")
    set(libraries "")
    set(licences "")
    break()
  endif()
  list(APPEND libraries "${folder}/dist/d3-${module}.min.js")
  if(EXISTS "${folder}/LICENSE")
    list(APPEND licences "${folder}/LICENSE")
  else()
    list(APPEND licences "/usr/share/doc/node-d3-${module}/copyright")
  endif()
endforeach()
list(TRANSFORM scripts APPEND .js)

set(embed "${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake")
set(template "${CMAKE_CURRENT_BINARY_DIR}/template.cpp")
add_custom_command(OUTPUT "${template}"
  COMMAND "${CMAKE_COMMAND}" "-DSCRIPTS=${scripts}" "-DLIBRARIES=${libraries}"
    "-DLICENCES=${licences}" "-DOUTPUT=${template}" -P "${embed}"
  DEPENDS "${embed}" page.html page.css ${scripts} ${libraries} ${licences}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
add_library(tally-page OBJECT "${template}")
target_sources(tally-core PRIVATE $<TARGET_OBJECTS:tally-page>)
