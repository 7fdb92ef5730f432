package weir.scripts.random;

import java.nio.file.Path;

/** The kinds of query whose labels are held to the truth. */
enum LabelledQueryShape {
    /** Any {@link RandomQuery}. */
    RELATIONAL,
    METRICS,
    LAGS,
    PLUG_INS,
    PERIODS,
    SUBQUERIES,
    BOUNDED_JOINS,
    FRAMES,
    GROUPING_SETS;

    /** The system property {@code shape} asks for one alone. */
    static LabelledQueryShape of(long seed) {
        String asked = System.getProperty("shape");
        return asked != null
                ? valueOf(asked)
                : seed % 10 == 9
                        ? (seed % 40 == 39 ? GROUPING_SETS : FRAMES)
                        : new SeededChoices(~seed)
                                .of(
                                        RELATIONAL,
                                        RELATIONAL,
                                        RELATIONAL,
                                        METRICS,
                                        METRICS,
                                        LAGS,
                                        PLUG_INS,
                                        PERIODS,
                                        PERIODS,
                                        SUBQUERIES,
                                        BOUNDED_JOINS);
    }

    RandomLabelledQuery question(SeededChoices choices, Path folder) {
        return switch (this) {
            case RELATIONAL -> throw new IllegalStateException("a RandomQuery has more to it than a question");
            case METRICS -> LookbackQueryGenerator.ofMetrics(choices, folder);
            case LAGS -> LookbackQueryGenerator.ofLags(choices);
            case FRAMES -> FrameQueryGenerator.ofFrames(choices);
            case GROUPING_SETS -> FrameQueryGenerator.ofGroupingSets(choices);
            case PLUG_INS -> LookbackQueryGenerator.ofPlugIns(choices);
            case PERIODS -> TimePartQueryGenerator.random(choices);
            case SUBQUERIES ->
                choices.oneIn(2)
                        ? RetractingQueryGenerator.ofSubqueries(choices)
                        : RandomLabelledQuery.windowed("", RandomQuery.overARelation(choices)::sql);
            case BOUNDED_JOINS ->
                choices.oneIn(2)
                        ? RetractingQueryGenerator.ofBoundedJoins(choices)
                        : RandomLabelledQuery.windowed("", RandomQuery.overAnIntervalJoin(choices)::sql);
        };
    }
}
