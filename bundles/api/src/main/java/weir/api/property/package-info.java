/**
 * What is known of the rows that a plan gives. A step's kind states its lineage and its {@link StepPropertyDeclarer}, the planner
 * derives {@link PlanProperties} from those, and everyone else asks for them instead of testing the name of a step.
 */
@Export
@Version("1.0.0")
@NullMarked
package weir.api.property;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
