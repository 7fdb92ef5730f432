package weir.kafka.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import weir.kafka.tests.TopicClient;

/** Kills a server at seeded moments, and counts the kills that are seen to have cut a checkpoint or a commit short. */
final class ServerKiller {
    private static final Duration GLANCE = Duration.ofNanos(50_000);

    enum Moment {
        IN_A_CHECKPOINT,
        IN_A_TRANSACTION,
        AFTER_A_FILE_GREW,
        BETWEEN_COPIES,
        ANY,
        WHILE_STARTING
    }

    final Map<String, Integer> seen = new TreeMap<>();
    private final Random random;
    private final KillableWeirProcess weir;
    private final TopicClient totals;
    private final Path totalsLog;
    private final Path draft;
    private boolean damaged;

    /** @param totalsLog the broker's file of that topic */
    ServerKiller(long seed, KillableWeirProcess weir, TopicClient totals, Path totalsLog) {
        random = new Random(seed);
        this.weir = weir;
        this.totals = totals;
        this.totalsLog = totalsLog;
        draft = weir.data.resolve("checkpoints/draft");
    }

    /** Starts the server, and kills it. */
    void strike(Moment moment) throws Exception {
        if (moment == Moment.WHILE_STARTING) {
            weir.start();
            Thread.sleep(random.nextInt(4000));
            weir.kill();
            damaged &= !Files.exists(weir.data.resolve("checkpoints/damaged"));
            return;
        }
        revive();
        Thread.sleep(random.nextInt(1500));
        switch (moment) {
            case IN_A_CHECKPOINT -> weir.await("a checkpoint was begun", () -> Files.exists(draft), GLANCE);
            case BETWEEN_COPIES -> awaitChange("a checkpoint was written", weir::lastCheckpoint);
            case IN_A_TRANSACTION -> awaitChange("the topic grew", () -> Files.size(totalsLog));
            case AFTER_A_FILE_GREW -> awaitChange("a file grew", () -> Files.size(weir.data.resolve("judged.csv")));
            case ANY, WHILE_STARTING -> {}
        }
        weir.kill();
        assertThat(weir.log()).doesNotContain("failed", "\tat ");
        List<Path> checkpoints = weir.checkpoints();
        Path newest = checkpoints.get(checkpoints.size() - 1);
        count("mid-checkpoint", Files.exists(draft));
        count("with one copy", Files.mismatch(newest, checkpoints.get(checkpoints.size() - 2)) >= 0);
        count("mid-commit", totals.hasOpenTransaction());
        if (random.nextInt(4) == 0) {
            damage(newest);
        }
    }

    /** Starts the server, sees that it goes on from a checkpoint if it has one, and waits for a result from it. */
    void revive() throws Exception {
        boolean hasCheckpoint = weir.lastCheckpoint() > 0;
        weir.start();
        weir.await("it served", () -> weir.log().contains("serving"));
        assertThat(weir.log().contains("going on from the last checkpoint"))
                .as(weir::log)
                .isEqualTo(hasCheckpoint);
        if (damaged) {
            assertThat(weir.log()).contains("is damaged");
        }
        count("restores", hasCheckpoint);
        count("fallbacks", damaged);
        damaged = false;
        long last = weir.lastCheckpoint();
        weir.await(
                "it went on", () -> weir.lastCheckpoint() >= last + 4 && Files.exists(weir.data.resolve("judged.csv")));
    }

    private void awaitChange(String what, Callable<Long> measure) throws Exception {
        long before = measure.call();
        weir.await(what, () -> measure.call() != before, GLANCE);
    }

    /** Tears a file or flips one of its bits. */
    private void damage(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int place = random.nextInt(bytes.length);
        bytes[place] ^= 4;
        Files.write(file, random.nextBoolean() ? bytes : Arrays.copyOf(bytes, place));
        Files.deleteIfExists(file.resolveSibling("damaged"));
        damaged = true;
    }

    private void count(String what, boolean happened) {
        if (happened) {
            seen.merge(what, 1, Integer::sum);
        }
    }
}
