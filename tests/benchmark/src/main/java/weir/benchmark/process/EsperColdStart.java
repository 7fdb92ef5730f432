package weir.benchmark.process;

import com.espertech.esper.common.client.configuration.Configuration;
import com.espertech.esper.compiler.client.CompilerArguments;
import com.espertech.esper.compiler.client.EPCompileException;
import com.espertech.esper.compiler.client.EPCompilerProvider;
import com.espertech.esper.runtime.client.EPDeployException;
import com.espertech.esper.runtime.client.EPRuntime;
import com.espertech.esper.runtime.client.EPRuntimeProvider;

/** The least that a program must do to get a row of a query out of Esper. */
public final class EsperColdStart {
    /** An event, as a bean. */
    public record ColdStartEvent(long getTs, String getVehicle, double getSpeed) {}

    private EsperColdStart() {}

    public static void main(String[] arguments) throws EPCompileException, EPDeployException {
        var configuration = new Configuration();
        configuration.getCommon().addEventType("Report", ColdStartEvent.class);
        configuration.getRuntime().getThreading().setInternalTimerEnabled(false);
        var compiled = EPCompilerProvider.getCompiler()
                .compile("select vehicle, speed from Report(speed > 30)", new CompilerArguments(configuration));
        EPRuntime runtime = EPRuntimeProvider.getDefaultRuntime(configuration);
        runtime.getDeploymentService()
                .deploy(compiled)
                .getStatements()[0]
                .addListener((rows, old, statement, from) ->
                        System.out.println("vehicle,speed\n" + rows[0].get("vehicle") + "," + rows[0].get("speed")));
        runtime.getEventService().sendEventBean(new ColdStartEvent(0, "vehicle-1", 42.5), "Report");
    }
}
