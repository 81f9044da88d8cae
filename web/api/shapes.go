package api

import (
	"context"

	"reparto/internal/auth"
	"reparto/internal/page"
)

// Most methods of the features have one of a few shapes. Each function here makes a handler of one.

func get[ID ~string, Out any](a *api, r route, fn func(context.Context, auth.Caller, ID) (Out, error)) {
	handle(a, r, func(ctx context.Context, caller auth.Caller, in *byID[ID]) (Out, error) {
		return fn(ctx, caller, in.ID)
	})
}

func create[Body, Out any](a *api, r route, fn func(context.Context, auth.Caller, Body) (Out, error)) {
	handle(a, r, func(ctx context.Context, caller auth.Caller, in *withBody[Body]) (Out, error) {
		return fn(ctx, caller, in.Body)
	})
}

func act[ID ~string, Body, Out any](a *api, r route, fn func(context.Context, auth.Caller, ID, Body) (Out, error)) {
	handle(a, r, func(ctx context.Context, caller auth.Caller, in *byIDWithBody[ID, Body]) (Out, error) {
		return fn(ctx, caller, in.ID, in.Body)
	})
}

func list[Query, Out any](a *api, r route, fn func(context.Context, auth.Caller, Query) (Out, error)) {
	handle(a, r, func(ctx context.Context, caller auth.Caller, in *Query) (Out, error) { return fn(ctx, caller, *in) })
}

type pageOfID[ID ~string] struct {
	ID ID `path:"id"`
	page.Request
}

func listOf[ID ~string, Out any](a *api, r route, fn func(context.Context, auth.Caller, ID, page.Request) (Out, error)) {
	handle(a, r, func(ctx context.Context, caller auth.Caller, in *pageOfID[ID]) (Out, error) {
		return fn(ctx, caller, in.ID, in.Request)
	})
}

// anyCaller adapts a method for which the route's roles are the whole permission.
func anyCaller[In, Out any](fn func(context.Context, In) (Out, error)) func(context.Context, auth.Caller, In) (Out, error) {
	return func(ctx context.Context, _ auth.Caller, in In) (Out, error) { return fn(ctx, in) }
}
