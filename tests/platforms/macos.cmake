include(${CMAKE_CURRENT_LIST_DIR}/offline.cmake)
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_VERSION 22.4)
set(CMAKE_SYSTEM_PROCESSOR arm64)
cmake_path(SET tools NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../build/zig/tools)
set(CMAKE_C_COMPILER ${tools}/cc)
set(CMAKE_CXX_COMPILER ${tools}/c++)
set(CMAKE_AR ${tools}/ar CACHE FILEPATH "")
set(CMAKE_RANLIB ${tools}/ranlib CACHE FILEPATH "")
set(CMAKE_INSTALL_NAME_TOOL true CACHE FILEPATH "")

# Zig has no Apple frameworks. Abseil wants one for the local time zone, which arris never asks for.
file(CONFIGURE OUTPUT ${tools}/include/CoreFoundation/CFTimeZone.h CONTENT [[
using CFTimeZoneRef = void*;
using CFStringRef = void*;
using CFStringEncoding = int;
using CFIndex = long;
#define kCFStringEncodingUTF8 0
#define CFTimeZoneCopyDefault() nullptr
#define CFTimeZoneGetName(zone) zone
#define CFStringGetLength(text) 0
#define CFStringGetMaximumSizeForEncoding(length, encoding) (length + encoding)
#define CFStringGetCString(...) false
#define CFRelease(zone)
]])
set(CMAKE_CXX_FLAGS_INIT "-isystem ${tools}/include")
set(CoreFoundation m CACHE STRING "")
