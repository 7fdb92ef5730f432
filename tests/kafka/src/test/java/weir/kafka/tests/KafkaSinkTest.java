package weir.kafka.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.kafka.tests.FaultyProxy.LostPart;
import weir.kit.Tail;

class KafkaSinkTest {
    @RegisterExtension
    final KafkaTestBase rig = new KafkaTestBase();

    private Job job;

    @Test
    void aRestartOfTheBrokerLeavesEachRowOnce() throws Exception {
        start("DIRECT, kafka.max.block.ms = 1500");
        push(0, 1000);
        awaitCommitted(1000);
        push(1000, 2000);
        rig.warnings.clear();
        rig.broker.stop();
        push(2000, 3000);
        rig.awaitWarning("; retrying");
        rig.broker.start();
        push(3000, 4000);
        assertThat(finish(4000)).isEqualTo(messages(4000));
    }

    @Test
    void aCommitWhoseAnswerIsLostIsNotSentAgain() throws Exception {
        start("RELAYED, kafka.max.block.ms = 1000");
        pushAndLose(ApiKeys.END_TXN, LostPart.ANSWER);
        awaitCommitted(2);
        push(2, 3);
        awaitCommitted(3);
        rig.broker.proxy().mend();
        assertThat(finish(3)).isEqualTo(messages(3));
        assertThat(rig.topic.sent()).isEqualTo(messages(3));
    }

    @Test
    void aCommitThatIsHeldUpIsAskedForAgain() throws Exception {
        start("RELAYED, kafka.max.block.ms = 1000");
        pushAndLose(ApiKeys.END_TXN, LostPart.REQUEST);
        rig.awaitWarning("out: no answer about the topic " + rig.topic.name());
        assertThat(rig.topic.committed()).isEqualTo(messages(1));
        rig.broker.proxy().mend();
        assertThat(finish(2)).isEqualTo(messages(2));
        assertThat(rig.topic.sent()).isEqualTo(messages(2));
    }

    @Test
    void aTransactionThatTheBrokerGaveUpIsSentAgain() throws Exception {
        start("RELAYED, kafka.max.block.ms = 1000, kafka.transaction.timeout.ms = 1500");
        pushAndLose(ApiKeys.END_TXN, LostPart.REQUEST);
        awaitSentTwice();
        rig.broker.proxy().mend();
        assertThat(finish(2)).isEqualTo(messages(2));
    }

    @Test
    void messagesWhoseReceiptsAreLostAreSeenOnce() throws Exception {
        start("RELAYED, kafka.max.block.ms = 1000");
        pushAndLose(ApiKeys.PRODUCE, LostPart.ANSWER);
        awaitSentTwice();
        rig.broker.proxy().mend();
        assertThat(finish(2)).isEqualTo(messages(2));
    }

    @Test
    void aQueryCanBeStoppedWhileItsSinkRetries() throws Exception {
        start("RELAYED, kafka.max.block.ms = 1000");
        pushAndLose(ApiKeys.PRODUCE, LostPart.REQUEST);
        job.close();
        job.await();
        Tail.await(
                "the client's threads ended",
                () -> Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread -> thread.getName().endsWith("weir-out")));
        assertThat(rig.topic.committed()).isEqualTo(messages(1));
    }

    @Test
    void aKeyIsTheMessagesKeyAndARetractionIsATombstone() throws Exception {
        rig.topic.create(1);
        job = rig.prepare("""
                CREATE STREAM s (ts BIGINT, bus STRING) ORDER BY ts SLACK 5 WITH (transport = 'push');
                CREATE SINK out WITH (DIRECT, key = 'BUS');
                INSERT INTO out SELECT bus, COUNT(*) AS n FROM s [TUMBLE 10] GROUP BY bus HAVING COUNT(*) = 1 EMIT CHANGES""");
        job.start();
        job.inlet("s").pushRow(1L, "A");
        job.inlet("s").pushRow(11L, "B");
        awaitCommitted(1);
        job.inlet("s").pushRow(8L, "A");
        assertThat(finish(3)).containsExactly("A {\"bus\":\"A\",\"n\":1}", "A null", "B {\"bus\":\"B\",\"n\":1}");
    }

    @Test
    void aCommitUnderWayIsFinishedWhenItsQueryIsStopped() throws Exception {
        start("RELAYED");
        pushAndLose(ApiKeys.PRODUCE, LostPart.REQUEST);
        job.queries().get(0).stop();
        rig.broker.proxy().mend();
        job.await();
        awaitCommitted(2);
        assertThat(rig.topic.committed()).isEqualTo(messages(2));
    }

    @Test
    void keysThatDifferAreSpeltApart() throws Exception {
        rig.topic.create(1);
        job = rig.prepare("""
                CREATE STREAM s (bus STRING, day TIMESTAMP, n BIGINT) WITH (transport = 'push');
                CREATE SINK out WITH (DIRECT, key = 'bus, day, n');
                INSERT INTO out SELECT bus, day, n FROM s""");
        job.start();
        job.inlet("s").pushRow("a\",\n", 0L, 1L);
        job.inlet("s").pushRow("null", null, 1L);
        job.inlet("s").pushRow(null, null, 1L);
        assertThat(finish(3))
                .map(message -> message.substring(0, message.indexOf(' ')))
                .containsExactly(
                        "[\"a\\\",\\u000a\",\"1970-01-01T00:00:00Z\",1]", "[\"null\",null,1]", "[null,null,1]");
    }

    @Test
    void aMissingTopicIsWaitedFor() throws Exception {
        run("DIRECT, kafka.max.block.ms = 500");
        rig.awaitWarning("out: there is no topic " + rig.topic.name() + " at " + rig.broker.servers());
        rig.topic.create(1);
        push(0, 2);
        assertThat(finish(2)).isEqualTo(messages(2));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRowThatIsTooLargeCostsOneRow(boolean forTheClient) throws Exception {
        rig.topic.create(1, forTheClient ? Map.of() : Map.of("max.message.bytes", "1000"));
        job = rig.prepare("CREATE STREAM s (n BIGINT) WITH (transport = 'push'); CREATE SINK out WITH (DIRECT"
                + (forTheClient ? ", kafka.max.request.size = 1000" : "")
                + "); INSERT INTO out SELECT n, CASE WHEN n = 5 THEN '" + "x".repeat(2000) + "' END AS note FROM s");
        job.start();
        push(0, 200);
        assertThat(finish(199))
                .isEqualTo(LongStream.range(0, 200)
                        .filter(n -> n != 5)
                        .mapToObj(n -> "{\"n\":" + n + ",\"note\":null}")
                        .toList());
        assertThat(job.queries().get(0).dropped().latest())
                .singleElement()
                .satisfies(loss -> assertThat(loss.detail()).contains("too large", "kafka.max.request.size"));
    }

    @Test
    void aKeyStoreThatIsMissingSuspendsTheQueryWithoutItsPassword() throws Exception {
        run("DIRECT, kafka.security.protocol = 'SSL', kafka.ssl.keystore.location = 'no-such.jks',"
                + " kafka.ssl.keystore.password = 'open-barley'");
        Query query = job.queries().get(0);
        Tail.await("it was suspended", () -> query.status().state() == Query.State.SUSPENDED);
        assertThat(query.status().reason())
                .contains("out: the options kafka.* do not work", "no-such.jks")
                .doesNotContain("barley");
    }

    private void start(String options) throws Exception {
        rig.topic.create(1);
        run(options);
    }

    private void run(String options) {
        job = rig.prepare("CREATE STREAM s (n BIGINT) WITH (transport = 'push'); CREATE SINK out WITH (" + options
                + "); INSERT INTO out SELECT n FROM s");
        job.start();
    }

    /** One row is committed, and the next meets the fault. */
    private void pushAndLose(ApiKeys request, LostPart lost) throws InterruptedException {
        push(0, 1);
        awaitCommitted(1);
        rig.warnings.clear();
        rig.broker.proxy().lose(request, lost);
        push(1, 2);
        Tail.await("the fault struck", () -> rig.broker.proxy().losses() > 0);
    }

    private void push(long from, long to) throws InterruptedException {
        job.inlet("s")
                .push(List.of(Column.of(
                        Type.BIGINT, LongStream.range(from, to).boxed().toList())));
    }

    private void awaitCommitted(int count) throws InterruptedException {
        Tail.await(count + " rows were committed", () -> rig.topic.committed().size() >= count);
    }

    private void awaitSentTwice() throws InterruptedException {
        Tail.await("the second row was sent again", () -> rig.topic.sent().size() > 2);
    }

    private List<String> finish(int count) throws InterruptedException {
        job.inlet("s").end();
        job.await();
        assertThat(job.queries().get(0).status().failure()).isNull();
        awaitCommitted(count);
        return rig.topic.committed();
    }

    private static List<String> messages(int count) {
        return LongStream.range(0, count).mapToObj(n -> "{\"n\":" + n + "}").toList();
    }
}
