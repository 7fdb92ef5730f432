package weir.scripts;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.engine.Job;

/** Feeds the push streams of a running job, and takes the rows of its last query as they come. */
final class PushStreamFeeder {
    private final Job job;
    private final BlockingQueue<List<Object>> results = new LinkedBlockingQueue<>();

    PushStreamFeeder(Job job) {
        this.job = job;
        job.queries()
                .get(job.queries().size() - 1)
                .subscribe(rows -> IntStream.range(0, rows.size()).forEach(row -> results.add(rows.row(row))));
        job.start();
    }

    /** Pushes one row of BIGINTs, given as integers, and STRINGs. */
    void push(String stream, Object... values) throws InterruptedException {
        job.inlet(stream)
                .push(Stream.of(values)
                        .map(value -> value instanceof Integer number
                                ? Column.repeat(Type.BIGINT, (long) number, 1)
                                : Column.repeat(Type.STRING, value, 1))
                        .toList());
    }

    /** The next row, as text. */
    String next() throws InterruptedException {
        List<Object> row = results.poll(30, TimeUnit.SECONDS);
        assertThat(row)
                .as("a row from a query that is %s", job.queries().get(0).status())
                .isNotNull();
        return row.stream().map(String::valueOf).collect(joining(" "));
    }
}
