/* Not for programs to include. The wrappers add it when they only preprocess, so that a compiler
 * cache around them takes Tally's own inputs for headers, and sees when those change. It leaves
 * nothing but line markers. */

#ifdef TALLY_INPUT_0_
#line 1 TALLY_INPUT_0_
#undef TALLY_INPUT_0_
#endif
#ifdef TALLY_INPUT_1_
#line 1 TALLY_INPUT_1_
#undef TALLY_INPUT_1_
#endif
#ifdef TALLY_INPUT_2_
#line 1 TALLY_INPUT_2_
#undef TALLY_INPUT_2_
#endif
#ifdef TALLY_INPUT_3_
#line 1 TALLY_INPUT_3_
#undef TALLY_INPUT_3_
#endif
#ifdef TALLY_INPUT_4_
#line 1 TALLY_INPUT_4_
#undef TALLY_INPUT_4_
#endif
#ifdef TALLY_INPUT_5_
#line 1 TALLY_INPUT_5_
#undef TALLY_INPUT_5_
#endif
#ifdef TALLY_INPUT_6_
#line 1 TALLY_INPUT_6_
#undef TALLY_INPUT_6_
#endif
