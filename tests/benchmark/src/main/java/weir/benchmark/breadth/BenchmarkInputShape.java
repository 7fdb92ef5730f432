package weir.benchmark.breadth;

/** How the readings are spread over devices and time. Each shape has 2,000 readings a second. */
enum BenchmarkInputShape {
    /** Each of 2,000 devices reports once a second, at a millisecond that it shares with one other. */
    REGULAR(2_000),
    /** All report at the same instant. */
    TIES(2_000),
    /** One reading in 20 comes up to two seconds late. */
    DISORDER(2_000),
    MANY_KEYS(200_000),
    TWO_KEYS(2),
    /** One device sends half of the readings. */
    SKEW(1_001),
    /** One value in ten is NULL. */
    NULLS(2_000),
    /** There are ten more columns, half of them texts. */
    WIDE(2_000);

    static final int SITES = 50;
    static final int EACH_MILLISECOND = 2;

    final int devices;

    BenchmarkInputShape(int devices) {
        this.devices = devices;
    }

    /** In milliseconds from the first report. */
    int timeOf(int report) {
        return (this == TIES ? report - report % devices : report) / EACH_MILLISECOND;
    }

    int deviceOf(int report) {
        if (this == SKEW) {
            return report % 2 == 0 ? 0 : 1 + report / 2 % (devices - 1);
        }
        // The factor is prime, so each device has one turn in each round.
        return (int) (report * 7919L % devices);
    }

    /** The milliseconds between two reports of a device. */
    int periodOf(int device) {
        return this == SKEW && device == 0 ? 1 : (this == SKEW ? 2 * (devices - 1) : devices) / EACH_MILLISECOND;
    }

    int extraColumns() {
        return this == WIDE ? 10 : 0;
    }
}
