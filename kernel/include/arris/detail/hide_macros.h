// Not API. Every installed header starts with this file and ends with restore_macros.h, so that the
// lower-case macros of Windows, Qt and Unreal reach neither it nor what it includes.
#pragma push_macro("check")
#undef check
#pragma push_macro("far")
#undef far
#pragma push_macro("max")
#undef max
#pragma push_macro("min")
#undef min
#pragma push_macro("near")
#undef near
#pragma push_macro("signals")
#undef signals
#pragma push_macro("slots")
#undef slots
#pragma push_macro("small")
#undef small
#pragma push_macro("verify")
#undef verify
