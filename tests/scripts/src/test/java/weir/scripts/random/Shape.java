package weir.scripts.random;

import java.nio.file.Path;

/** The kinds of query whose labels are held to the truth. */
enum Shape {
    /** Any {@link RandomQuery}. */
    RELATIONAL,
    METRICS,
    LAGS,
    PLUG_INS,
    PERIODS,
    SUBQUERIES,
    BOUNDED_JOINS;

    /** The system property {@code shape} asks for one alone. */
    static Shape of(long seed) {
        String asked = System.getProperty("shape");
        return asked != null
                ? valueOf(asked)
                : new Dice(~seed)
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

    Question question(Dice dice, Path folder) {
        return switch (this) {
            case RELATIONAL -> throw new IllegalStateException("a RandomQuery has more to it than a question");
            case METRICS -> HistoryQuestions.ofMetrics(dice, folder);
            case LAGS -> HistoryQuestions.ofLags(dice);
            case PLUG_INS -> HistoryQuestions.ofPlugIns(dice);
            case PERIODS -> PeriodQuestions.random(dice);
            case SUBQUERIES ->
                dice.oneIn(2)
                        ? RelationQuestions.ofSubqueries(dice)
                        : Question.windowed("", RandomQuery.overARelation(dice)::sql);
            case BOUNDED_JOINS ->
                dice.oneIn(2)
                        ? RelationQuestions.ofBoundedJoins(dice)
                        : Question.windowed("", RandomQuery.overAnIntervalJoin(dice)::sql);
        };
    }
}
