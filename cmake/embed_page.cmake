# Fills in driver/page/page.html, all but the profile, and writes it to OUTPUT as a C++ string.
# SCRIPTS, LIBRARIES and LICENCES are lists of files.

cmake_minimum_required(VERSION 3.20)

function(read_all result)
  set(all "")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" text)
    string(APPEND all "${text}\n")
  endforeach()
  set(${result} "${all}" PARENT_SCOPE)
endfunction()

set(page "")
if(LIBRARIES)
  read_all(style page.css)
  read_all(scripts ${SCRIPTS})
  read_all(libraries ${LIBRARIES})
  read_all(licences ${LICENCES})
  string(REPLACE "&" "&amp;" licences "${licences}")
  string(REPLACE "<" "&lt;" licences "${licences}")
  set(profile "@profile@")
  file(READ page.html page)
  string(CONFIGURE "${page}" page @ONLY)
endif()

file(WRITE "${OUTPUT}" "#include <string_view>
namespace tally::page {
using namespace std::string_view_literals;
extern const std::string_view Template = R\"page(${page})page\"sv;
}
")
