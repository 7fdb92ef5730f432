package weir.benchmark;

/** The queries. Each says what it gives to the {@link Digest} for a result row. */
enum Workload {
    /** Events with a speed above 30: their time, vehicle and speed. */
    Q1("filter and project"),
    /** For each minute and vehicle: the count and the mean speed. */
    Q2("tumbling, 10,000 groups"),
    /** For each line, every 10 seconds over the last minute: the count plus the top speed's bits, and the mean speed. */
    Q3("sliding, 100 groups"),
    /** For each minute and depot, which a table gives for the vehicle: the count. */
    Q4("table join, then tumbling"),
    /** Each two events of one card at different times in one minute: the later one's time and vehicle, and the earlier time. */
    Q5("self-join in a window"),
    /** As Q2, with the count negated unless it is COMPLETE, and with the means of three metrics added to the speed. */
    Q6("Q2, labelled and rated");

    private final String summary;

    Workload(String summary) {
        this.summary = summary;
    }

    String summary() {
        return summary;
    }
}
