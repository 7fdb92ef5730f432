package weir.engine.runtime.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import weir.api.load.SchedulingPolicy;
import weir.api.plugin.Description;
import weir.engine.fakes.FakeQueryEnvironments;

class CpuSchedulerTest {
    private final CpuScheduler scheduler = new CpuScheduler();
    private final FakeQueryEnvironments surroundings = new FakeQueryEnvironments();

    @Test
    void nobodyTakesTurnsWhileThereAreEnough() {
        List<CpuPermit> permits = List.of(permit(2), permit(2));

        assertThat(permits).allMatch(CpuPermit::isAtHand).noneMatch(permit -> permit.holds);
    }

    @Test
    void theMostUrgentGoesNextAndOfEqualOnesThatWhichCameFirst() {
        CpuPermit holder = permit(1);
        List<CpuPermit> waiting = List.of(permit(1), permit(1), permit(1));
        assertThat(holder.isAtHand()).isTrue();
        waiting.get(2).urgency = 1;
        for (CpuPermit permit : waiting) {
            assertThat(permit.isAtHand()).isFalse();
            scheduler.queue(permit);
        }

        for (int next : new int[] {2, 0, 1}) {
            holder.leave();
            holder = waiting.get(next);
            assertThat(waiting).filteredOn(permit -> permit.holds).containsExactly(holder);
        }
    }

    @Test
    void aHolderThatHasStalledLosesItsTurn() {
        CpuPermit stalled = permit(1);
        CpuPermit next = permit(1);
        assertThat(stalled.isAtHand()).isTrue();
        stalled.seen = System.nanoTime() - TimeUnit.SECONDS.toNanos(1);

        next.await(new TaskCpuClaim(Map.of()), () -> false);

        assertThat(next.holds).isTrue();
        assertThat(stalled.holds).isFalse();
    }

    @Test
    void aPolicyThatFailsIsWarnedOfAndHoldsUpNobody() {
        surroundings.with(new SchedulingPolicy() {
            @Override
            public Description describe() {
                return Description.of("utility", "Fails.");
            }

            @Override
            public double urgency(Claim claim) {
                throw new IllegalStateException("broken");
            }
        });
        CpuPermit permit = permit(1);

        permit.await(new TaskCpuClaim(Map.of()), () -> false);

        assertThat(permit.holds).isTrue();
        assertThat(surroundings.warnings).singleElement().asString().startsWith("the scheduler utility failed");
    }

    private CpuPermit permit(int turns) {
        return new CpuPermit(scheduler, surroundings.planning("turns", Integer.toString(turns)));
    }
}
