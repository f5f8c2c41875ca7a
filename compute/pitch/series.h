/** Harmonic series that could account for a list of partials. */
#pragma once

#include "compute/pitch/partials.h"

enum { SERIES_MOST = 3 };

/** The measures are shares of the partials' weight. */
typedef struct {
    float hz;
    /** As series_fit, but low harmonics count most: 1 only for a fundamental alone. */
    float salience;
    /** In harmonics that have a neighbour, which chance seldom arranges. */
    float paired;
    /** Of what this series explains, the part that no multiple of its pitch would. */
    float own;
    /** From 0 to 1: how far it lacks a fundamental, and one higher pitch explains most of it. */
    float undertone;
    /** Likewise: it lacks its lowest harmonics, and two higher pitches explain nearly all of it. */
    float root;
} series;

/** Most salient first. */
typedef struct {
    size_t count;
    series found[SERIES_MOST];
} series_list;

/** Proposes the fundamentals that a level's window is long enough to resolve, and not much longer
 *  than it need be. */
void series_propose(const partial_list *partials, unsigned level, series_list *proposals);

/** 1 if every partial is a harmonic of `hz`, 0 for noise, and -1 if all lie halfway between.
 *  Partials far below `hz` count neither way. */
float series_fit(const partial_list *partials, float hz);
