/**
 * The steps that the binder makes, as typed views of plans: {@code of} reads a plan of the view's {@code KIND}, and
 * {@code plan} writes one. Rewrites and operators share them, so that nobody else spells out their parameters.
 *
 * <p>Each view is also the lineage of its step, and states the step's properties. Only a rewrite that changes a step finds it by its
 * {@code KIND}. Any other code asks for the lineage, and so treats a plug-in's step of the same lineage alike.
 */
@Export
@Version("1.1.0")
@NullMarked
package weir.api.algebra;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
