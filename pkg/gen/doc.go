// Package gen has one function for each thing fleetgen does. It alone joins the stages.
package gen
