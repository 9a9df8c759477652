# Defines Boost::headers. Some packages of Boost's headers, such as conda-forge's, come with no BoostConfig.cmake.
find_package(Boost 1.74 QUIET CONFIG)
if(NOT TARGET Boost::headers)
  find_path(FOLDWISE_BOOST_INCLUDE boost/math/special_functions/beta.hpp REQUIRED)
  add_library(Boost::headers INTERFACE IMPORTED)
  target_include_directories(Boost::headers INTERFACE ${FOLDWISE_BOOST_INCLUDE})
endif()
